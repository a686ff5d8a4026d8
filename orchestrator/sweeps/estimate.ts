import { existsSync } from 'node:fs';
import { billedModelOf } from '../../agent-runtime/settings.ts';
import { totalUsage } from '../../agent-runtime/usage.ts';
import { eventsOf, type Usage } from '../../bundles/evidence.ts';
import { readBundle } from '../../bundles/read.ts';
import { groupBy, sum } from '../../common/collections.ts';
import { canonicalJson } from '../../common/hash.ts';
import { positionOf } from '../runs/journal-position.ts';
import { bundlePathOf, openJournal } from '../runs/saved-run.ts';
import { type Cell, isFree } from './cells.ts';

/** The pilot is the start of the first seed's runs, as far as this many invocations. */
export const PILOT_INVOCATIONS = 8;

/** The cells that differ only in seed and repeat. Whatever is not known is null. */
export interface Estimate {
  app: string;
  agent: string;
  model: string | null;
  concurrency: number | null;
  runs: number;
  /** With --skip-idle there may be fewer. */
  invocations: number;
  pilotInvocations: number;
  tokens: number | null;
  costUsd: number | null;
  /** If every invocation cost as much as the pilot's most expensive one. */
  highCostUsd: number | null;
}

export function isPilot({ wave, spec }: Cell): boolean {
  return wave === 0 && billedModelOf(spec.config) !== undefined;
}

export function estimatesOf(cells: readonly Cell[]): Estimate[] {
  const groups = groupBy(cells, ({ spec }) => canonicalJson({ ...spec.config, seed: undefined }));
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { app, agent, model, concurrency = null, cadenceMs, budgetMs } = first.spec.config;
    const invocations = sum(group.map(({ spec }) => Math.floor((spec.schedule.durationMs - budgetMs) / cadenceMs) + 1));
    // The first invocation comes before any fault, so it says little about the others.
    const pilot = isPilot(first) ? usagesOf(first.path).slice(1) : [];
    const known = pilot.filter((usage) => usage !== undefined);
    const total = isFree(first) ? { tokens: 0, costUsd: 0 } : totalUsage(known);
    const scaled = (amount: number | undefined): number | null =>
      amount === undefined ? null : (amount * invocations) / Math.max(1, pilot.length);
    const highestUsd = Math.max(0, ...known.map(({ costUsd = 0 }) => costUsd));
    return {
      app,
      agent,
      model: model ? `${model.provider}/${model.name}` : null,
      concurrency,
      runs: group.length,
      invocations,
      pilotInvocations: pilot.length,
      tokens: total ? Math.round(scaled(total.tokens) ?? 0) : null,
      costUsd: scaled(total?.costUsd),
      highCostUsd: total?.costUsd === undefined ? null : highestUsd * invocations,
    };
  });
}

/** The usage of each of a run's invocations. It is undefined where no model was asked. */
function usagesOf(path: string): (Usage | undefined)[] {
  if (existsSync(bundlePathOf(path)))
    return eventsOf(readBundle(bundlePathOf(path)).events, 'invocation.ended').map(({ usage }) => usage);
  if (!existsSync(path)) return [];
  const journal = openJournal(path);
  const { ends } = positionOf(journal);
  journal.close();
  return ends.map(({ usage }) => usage);
}
