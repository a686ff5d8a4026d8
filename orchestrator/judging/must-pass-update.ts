import { existsSync, mkdirSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { BUNDLE_SUFFIX } from '../../bundles/beside.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { type Bundle, readBundle } from '../../bundles/read.ts';
import { rerunIn } from '../../bundles/rerun.ts';
import { sealBundle } from '../../bundles/seal.ts';
import { groupBy, sum, unique } from '../../common/collections.ts';
import { isDiskFull, remove, writeAtomically } from '../../common/disk.ts';
import { InputError, messageOf, must } from '../../common/errors.ts';
import { type MustPassEntry, mustPassText } from '../../config/must-pass-file.ts';
import { rerunObstacle } from '../../config/rerun-options.ts';
import { hasVerdicts, outcomeOf } from '../../scoring/compare/diff.ts';
import type { Run } from '../../scoring/compare/runs.ts';
import { readEntries } from './must-pass.ts';

export interface MustPassUpdate {
  file: string;
  /** Holds the recorded runs that the file names. */
  folder: string;
  /** How many faults the file now lists, and how many of them it did not list before. */
  faults: number;
  added: number;
}

type Entry = MustPassEntry & { worldKey: string };

/**
 * Adds to a must-pass file the faults that all of the `runs` of a seed won, and copies the recorded runs into a folder
 * beside it. No fault is ever taken out. One that is won again moves to its newest run, so that one rerun covers many.
 * The parents of reruns are looked for among `known`.
 */
export function updateMustPass(
  file: string,
  runs: readonly Run[],
  known: readonly Run[],
  warn: (warning: string) => void,
): MustPassUpdate {
  if (!/\.ya?ml$/i.test(file)) throw new InputError(`--must-pass ${file}: end it in .yaml`);
  const folder = file.slice(0, -extname(file).length);
  const before: Entry[] = existsSync(file) ? readEntries(file) : [];
  const copies = new Map<string, Bundle>();
  let entries = before;
  for (const same of groupBy(runs.filter(hasVerdicts), ({ worldKey }) => worldKey).values()) {
    for (const { run, faults } of winsAmong(same)) {
      const recorded = recordedRunOf(run, known);
      if (typeof recorded === 'string') {
        warn(`The faults of ${run.result.bundle} are not added to ${file}. ${recorded}`);
        continue;
      }
      const { app, seed } = run.result;
      const { handOverMs: fromMs, emptyWorkspace } = rerunIn(run.config, run.result.bundle) ?? {};
      // An agent's sandbox hides a bundle whose name ends in this way.
      const name = `${recorded.evidenceSha256.slice(0, 12)}-${app}-seed${seed}`.replace(/[^\w-]/g, '_');
      const bundle = join(folder, name + BUNDLE_SUFFIX);
      copies.set(bundle, recorded);
      entries = withEntry(entries, { bundle, faults, fromMs, emptyWorkspace, worldKey: run.worldKey });
    }
  }
  write(file, folder, entries, copies);
  const isUsed = (path: string): boolean => entries.some(({ bundle }) => resolve(bundle) === resolve(path));
  for (const { bundle } of before) if (!isUsed(bundle) && isCopy(bundle, folder)) remove(bundle);
  const count = (some: readonly Entry[]): number => sum(some.map(({ faults }) => faults.length));
  return { file, folder, faults: count(entries), added: count(entries) - count(before) };
}

/** Each fault that every run to judge it won, under the first of those runs. A whole run comes before a rerun. */
function winsAmong(runs: readonly Run[]): { run: Run; faults: string[] }[] {
  const ordered = runs.toSorted((a, b) => Number(b.result.complete) - Number(a.result.complete));
  const won = unique(ordered.flatMap(({ result }) => result.faults.map(({ id }) => id))).filter((id) => {
    const outcome = must(outcomeOf(id, runs), 'outcome');
    return outcome.wins === outcome.runs;
  });
  const runOfFault = (id: string): Run =>
    must(
      ordered.find(({ result }) => result.faults.some((fault) => fault.id === id)),
      'run',
    );
  return [...groupBy(won, runOfFault)].map(([run, faults]) => ({ run, faults }));
}

/** The bundle from which a run's faults can be rerun, or why there is none. */
function recordedRunOf({ result }: Run, known: readonly Run[]): Bundle | string {
  const parent = result.rerun?.parent;
  const recorded = parent ? known.find((run) => run.result.evidenceSha256 === parent.evidenceSha256)?.result : result;
  if (!recorded) return `It is a rerun, and its parent ${parent?.name} is not among the bundles.`;
  const bundle = readBundle(recorded.bundle);
  return rerunObstacle(bundle) ?? bundle;
}

function withEntry(entries: readonly Entry[], added: Entry): Entry[] {
  const rest = entries.map((entry) => ({
    ...entry,
    faults: entry.faults.filter((id) => entry.worldKey !== added.worldKey || !added.faults.includes(id)),
  }));
  return [...rest.filter(({ faults }) => faults.length > 0), added];
}

function isCopy(path: string, folder: string): boolean {
  return resolve(dirname(path)) === resolve(folder) && /\/[\da-f]{12}-[^/]*$/.test(resolve(path));
}

function write(file: string, folder: string, entries: readonly Entry[], copies: ReadonlyMap<string, Bundle>): void {
  try {
    mkdirSync(folder, { recursive: true });
    for (const [path, bundle] of copies) copyWithoutTranscripts(bundle, path);
    const sorted = entries.toSorted((a, b) => a.worldKey.localeCompare(b.worldKey, 'en', { numeric: true }));
    writeAtomically(file, mustPassText(file, sorted));
  } catch (error) {
    throw isDiskFull(error) ? error : new InputError(`cannot write ${file} and ${folder}: ${messageOf(error)}`);
  }
}

/** A rerun needs no transcript, and they are most of a model agent's bundle. The evidence keeps its hash. */
function copyWithoutTranscripts({ manifest, member }: Bundle, path: string): void {
  const names = Object.keys(manifest.members).filter((name) => Object.values<string>(MEMBER).includes(name));
  const members = new Map(names.map((name) => [name, must(member(name), name)]));
  sealBundle(path, manifest.config, members, manifest.worldVersion);
}
