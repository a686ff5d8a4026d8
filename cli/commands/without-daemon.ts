import { existsSync } from 'node:fs';
import { secretsOf } from '../../config/secrets.ts';
import { cancelRun, continueRun } from '../../orchestrator/runs/run.ts';
import { bundlePathOf, readSavedRun } from '../../orchestrator/runs/saved-run.ts';
import { note, printJson } from '../exit.ts';
import { inForeground, printResult } from '../foreground.ts';

export async function resume(path: string, json: boolean): Promise<void> {
  const { schedule, config } = readSavedRun(path);
  const sealed = existsSync(bundlePathOf(path));
  const secrets = secretsOf(path, sealed);
  note(sealed ? 'This run has been sealed already.' : `Resuming ${config.agent} on ${config.app} from its journal`);
  await inForeground(schedule, { json }, (options) => continueRun(path, { ...options, secrets }));
}

export async function cancel(path: string, json: boolean): Promise<void> {
  const { cluster } = readSavedRun(path).config;
  const result = await cancelRun(path, { secrets: secretsOf(path, true) });
  if (cluster) note(`If the run crashed, remove what it left with: marathon cleanup --context ${cluster.context}`);
  if (result) return printResult(result, json);
  note('The run had not begun, so there is no bundle.');
  if (json) printJson({ bundle: null });
}
