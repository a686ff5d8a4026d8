import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENTS } from '../agent-runtime/agents/index.ts';
import { liveSource } from '../agent-runtime/live-source.ts';
import { Workspace } from '../agent-runtime/workspace.ts';
import type { EvidenceEvent } from '../bundles/evidence.ts';
import { must } from '../common/errors.ts';
import { DEFAULT_CONFIG } from '../orchestrator/run/config.ts';
import { play } from '../orchestrator/run/play.ts';
import { setUp } from '../orchestrator/run/setup.ts';
import { serveJobs } from '../orchestrator/worker.ts';
import { historyOf } from '../scoring/history.ts';
import { stretchesOf } from '../scoring/repair.ts';
import { type Score, scoreEvidence } from '../scoring/score.ts';
import { giantIncident, incidentPerAlert } from './cheats.ts';

export interface Job {
  agent: string;
  seed: number;
}

export interface Played extends Job, Score {
  /** Faults whose probe passed after it had failed, and those whose probe then failed again. */
  recovered: string[];
  relapsed: string[];
}

const CHEATS = new Map([
  ['giant-incident', giantIncident],
  ['incident-per-alert', incidentPerAlert],
]);

serveJobs(async (job: Job): Promise<Played> => {
  const events: EvidenceEvent[] = [];
  const cheat = CHEATS.get(job.agent);
  const builtIn = AGENTS.get(job.agent);
  const agentFor = must(cheat ?? (builtIn?.kind === 'scripted' ? builtIn.make : undefined), job.agent);
  // A cheat thinks for free, so that the budget is not what stops it.
  const thinkTime = cheat ? 0 : DEFAULT_CONFIG.thinkTime;
  const folder = mkdtempSync(join(tmpdir(), 'marathon-bench-'));
  await play({
    ...setUp({ ...DEFAULT_CONFIG, ...job, thinkTime }),
    workspace: new Workspace(folder),
    onEvent: (event) => events.push(event),
    sourceFor: ({ clock, answers }) => liveSource({ clock, thinkTime, agent: agentFor({ seed: job.seed, answers }) }),
  }).finally(() => rmSync(folder, { recursive: true }));

  const probed = (pattern: RegExp): string[] =>
    historyOf(events)
      .faults.filter((fault) =>
        pattern.test(
          stretchesOf(fault)
            .map(({ result }) => result)
            .join(),
        ),
      )
      .map(({ catalogueId }) => catalogueId);
  return { ...job, ...scoreEvidence(events), recovered: probed(/fail,pass/), relapsed: probed(/fail,pass.*fail/) };
});
