import { serveJobs } from '../orchestrator/worker.ts';
import { playShortcut } from './shortcut-run.ts';

serveJobs(playShortcut);
