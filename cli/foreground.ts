import { existsSync } from 'node:fs';
import { reportPathOf } from '../bundles/beside.ts';
import { tuneV8For } from '../common/tuning.ts';
import type { SessionOptions } from '../orchestrator/runs/session.ts';
import { progressLine } from '../reports/progress.ts';
import { summaryOf } from '../reports/summary.ts';
import type { Schedule } from '../schedules/schedule.ts';
import type { BundleResult } from '../scoring/score.ts';
import { fractionOf, StandingWatch } from '../scoring/standing.ts';
import { EXIT, exitWith, note, printJson } from './exit.ts';
import { interruption } from './interruption.ts';
import { attachmentLines } from './job-text.ts';
import { StatusLine } from './status-line.ts';
import { VerboseLines } from './verbose.ts';

/** Plays a run in this process, with its progress on stderr. Ctrl-C seals it, and SIGTERM suspends it. */
export async function inForeground(
  schedule: Schedule,
  { json = false, verbose = false }: { json?: unknown; verbose?: unknown },
  run: (options: SessionOptions) => Promise<BundleResult>,
): Promise<void> {
  const watch = new StandingWatch(schedule);
  const status = new StatusLine();
  const onNote = (text: string): void => {
    status.clear();
    note(text);
  };
  const lines = new VerboseLines();
  tuneV8For(schedule);
  const result = await run({
    signal: interruption(['SIGINT']),
    suspend: interruption(['SIGTERM'], 'it got SIGTERM'),
    announce: (attachment) => note(attachmentLines(attachment).join('\n')),
    onNote,
    onActivity: verbose ? (activity) => lines.of(activity).forEach(onNote) : undefined,
    onEvent(event) {
      watch.see(event);
      status.update(fractionOf(watch.standing), () => progressLine(watch.standing));
    },
  }).finally(() => status.clear());
  printResult(result, Boolean(json));
  if (!(result.rerun?.faults.every(({ after }) => after) ?? result.complete)) exitWith(EXIT.failed);
}

export function printResult(result: BundleResult, json: boolean): void {
  const report = reportPathOf(result.bundle);
  if (json) printJson(result);
  else process.stdout.write(`\n${summaryOf(result, existsSync(report) ? report : undefined)}`);
}
