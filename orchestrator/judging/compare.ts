import { existsSync } from 'node:fs';
import { unique } from '../../common/collections.ts';
import { InputError } from '../../common/errors.ts';
import { choice, listOf, text } from '../../config/fields.ts';
import { type Ordering, runsNamed } from '../../scoring/compare/base.ts';
import { type Comparison, compare } from '../../scoring/compare/comparison.ts';
import { DIMENSIONS, type Dimension, flawOf, type Run } from '../../scoring/compare/runs.ts';
import { type Report, RunReader } from './run-reader.ts';

export const compareFields = {
  by: listOf(choice(DIMENSIONS, { application: 'app' })).optional(),
  base: text('a name, a bundle or a folder', 4096).optional(),
};

/** Reads bundles and folders, and compares their runs. There is no comparison if none of the runs is sound. */
export function compareBundles(
  paths: readonly string[],
  { by, base }: { by?: Dimension[] | undefined; base?: string | undefined },
  report?: Report,
): { reader: RunReader; ordering: Ordering; comparison: Comparison | undefined } {
  const reader = new RunReader(paths, report);
  const ordering = {
    namedFirst: reader.runsUnder(paths[0] ?? ''),
    base: base === undefined ? undefined : baseOf(reader, base),
  };
  if (reader.runs.every(flawOf)) return { reader, ordering, comparison: undefined };
  const comparison = compare(reader.runs, by, ordering);
  if (base !== undefined) requireOthers(comparison, base, ordering);
  comparison.warnings.push(...reader.warnings);
  return { reader, ordering, comparison };
}

/** `--base` is a name among the runs or else a path, whose bundles join the comparison. */
function baseOf(reader: RunReader, base: string): Set<Run> {
  const named = runsNamed(reader.runs, base);
  return named.length === 0 && existsSync(base) ? reader.runsUnder(base) : new Set(named);
}

/** A base must be some of the groups, and not all of them. */
function requireOthers({ groups, suites }: Comparison, base: string, ordering: Ordering): void {
  const bundles = new Set([...(ordering.base ?? [])].map(({ result }) => result.bundle));
  const all = [...groups, ...suites.flatMap(({ entrants }) => entrants)];
  const bases = all.filter((group) => group.bundles.some((bundle) => bundles.has(bundle)));
  const names = unique(all.map(({ name }) => `"${name}"`)).join(', ');
  if (bases.length === 0)
    throw new InputError(`--base "${base}" is no group, bundle or folder; the groups are ${names}`);
  if (bases.length === all.length)
    throw new InputError(
      `--base "${base}" is in every group (${names}), so nothing can be set against it; give the runs different labels, or use --by`,
    );
}
