import { basename, join } from 'node:path';
import { sum } from '../../common/collections.ts';
import { DaemonClient } from '../../orchestrator/daemon/client.ts';
import { isOver, type JobOutline } from '../../orchestrator/jobs/job.ts';
import type { Cell } from '../../orchestrator/sweeps/cells.ts';
import { type Estimate, estimatesOf, isPilot, PILOT_INVOCATIONS } from '../../orchestrator/sweeps/estimate.ts';
import { daemonExecutor, localExecutor } from '../../orchestrator/sweeps/executors.ts';
import { type Executor, type Oversight, runSweep, type Swept } from '../../orchestrator/sweeps/sweep.ts';
import { bar } from '../../reports/progress.ts';
import { table } from '../../reports/text.ts';
import { compare } from '../../scoring/compare/comparison.ts';
import { formatted } from '../comparison-formats.ts';
import { confidencesOf } from '../config/confidences.ts';
import { stateFolderOf } from '../config/folders.ts';
import { type ResolvedSweep, resolveSweep } from '../config/sweep-options.ts';
import { EXIT, exitWith, note, printJson, printLines } from '../exit.ts';
import { interruption } from '../interruption.ts';
import { writeOutput } from '../output.ts';
import { StatusLine } from '../status-line.ts';

export async function sweep(
  configPath: string | undefined,
  { json, ...flags }: Record<string, unknown>,
): Promise<void> {
  const resolved = resolveSweep(configPath, flags);
  const { cells, estimate, parallel } = resolved;
  const status = new StatusLine();
  const oversight: Oversight = {
    signal: interruption(),
    onProgress: (jobs) => status.update(fractionDone(jobs, cells), () => progressOf(jobs, cells)),
    onNote(text) {
      status.clear();
      note(text);
    },
  };
  const executor = estimate
    ? localExecutor({ parallel, confide: confidencesOf, pauseAfter: PILOT_INVOCATIONS })
    : await executorOf(resolved);
  const swept = await runSweep(resolved, executor, oversight, estimate ? isPilot : undefined).finally(() =>
    status.clear(),
  );
  if (estimate) printEstimates(swept, Boolean(json), oversight.signal.aborted);
  else await printResults(swept, resolved.out, Boolean(json));
}

async function executorOf({ executor, parallel }: ResolvedSweep): Promise<Executor> {
  if (executor.kind === 'local') return localExecutor({ parallel, confide: confidencesOf });
  if (executor.kind === 'daemon') return daemonExecutor(new DaemonClient(stateFolderOf(executor.state)));
  const { kubernetesExecutor } = await import('../../orchestrator/sweeps/kubernetes/executor.ts');
  return kubernetesExecutor({ ...executor, confide: confidencesOf });
}

/** By the time that the cells have to play, which differs between levels. */
function fractionDone(jobs: readonly JobOutline[], cells: readonly Cell[]): number {
  const lengths = new Map(cells.map(({ path, setup }) => [path, setup.schedule.durationMs]));
  const lengthOf = ({ path }: JobOutline): number => lengths.get(path) ?? 0;
  const playedMs = sum(jobs.map((job) => (isOver(job) ? lengthOf(job) : (job.standing?.nowMs ?? 0))));
  return Math.min(1, playedMs / sum(jobs.map(lengthOf)));
}

function progressOf(jobs: readonly JobOutline[], cells: readonly Cell[]): string {
  const inState = (wanted: string): number => jobs.filter(({ state }) => state === wanted).length;
  const others = ['running', 'paused', 'failed'].filter(inState).map((state) => `${inState(state)} ${state}`);
  const costUsd = sum(jobs.map(({ standing }) => standing?.costUsd ?? 0));
  const parts = [`${inState('finished')}/${jobs.length} done`, ...others, ...(costUsd > 0 ? [dollars(costUsd)] : [])];
  return `${bar(fractionDone(jobs, cells))} ${parts.join(', ')}`;
}

function dollars(amount: number | null): string {
  return amount === null ? 'unknown' : `$${amount.toFixed(2)}`;
}

async function printResults({ cells, spentUsd }: Swept, out: string, json: boolean): Promise<void> {
  const results = cells.flatMap(({ run }) => run ?? []);
  if (json) for (const { result } of results) printJson(result);
  if (results.length > 0) {
    const [comparison, page] = [compare(results), join(out, 'comparison.html')];
    writeOutput(page, await formatted(comparison, 'html'));
    if (!json) process.stdout.write(`\n${await formatted(comparison, 'terminal')}\n`);
    note(`The comparison is in ${page}.`);
  }
  if (spentUsd > 0) note(`The sweep has cost ${dollars(spentUsd)}.`);
  noteTroubles(cells);
  if (results.length === cells.length) return;
  note(
    `${cells.length - results.length} of ${cells.length} cells have no result. Run the same command again to go on.`,
  );
  exitWith(EXIT.failed);
}

/** Returns whether there were any. */
function noteTroubles(cells: Swept['cells']): boolean {
  const troubles = cells.flatMap(({ cell, job, run }) => {
    const why =
      job?.state === 'finished' ? 'it was sealed incomplete or spoiled' : job?.state !== 'queued' && job?.detail;
    return !run && why ? `${basename(cell.path)}: ${why}` : [];
  });
  for (const trouble of troubles) note(trouble);
  return troubles.length > 0;
}

function printEstimates({ cells, spentUsd }: Swept, json: boolean, interrupted: boolean): void {
  const estimates = estimatesOf(cells.map(({ cell }) => cell));
  const total = (field: 'costUsd' | 'highCostUsd'): number | null =>
    estimates.some((each) => each[field] === null) ? null : sum(estimates.map((each) => each[field] ?? 0));
  const rowOf = ({
    app,
    agent,
    model,
    concurrency,
    runs,
    invocations,
    tokens,
    costUsd,
    highCostUsd,
  }: Estimate): string[] => [
    [app, agent, model, concurrency && `concurrency ${concurrency}`].filter(Boolean).join(', '),
    ...[runs, invocations, tokens ?? 'unknown'].map(String),
    ...[costUsd, highCostUsd].map(dollars),
  ];
  const [costUsd, highCostUsd] = [total('costUsd'), total('highCostUsd')];
  if (json) printJson({ costUsd, highCostUsd, spentUsd, estimates });
  else {
    printLines([
      ...table([
        ['', 'runs', 'invocations', 'tokens', 'cost', 'high'],
        ...estimates.map(rowOf),
        ['all', '', '', '', dollars(costUsd), dollars(highCostUsd)],
      ]),
      '',
      "Cost is the pilot's mean for every invocation, and high is its dearest. Later invocations have more alerts, and may cost more.",
      `${dollars(spentUsd)} of it has been spent. The sweep goes on from the pilot.`,
    ]);
  }
  if (noteTroubles(cells) || interrupted) exitWith(EXIT.failed);
}
