import { groupBy } from '../../common/collections.ts';
import { type Entry, shareStarts } from './entry.ts';

/** A log of events has no column for the end: each row has a time and a state, and the row that says "resolved" is the end. */

/** Takes the rows of each id, and gives every row the start and the end of the period in which its incident was open. */
export function withPeriods(groups: readonly Entry[][]): Entry[][] {
  // Jira's change log repeats the creation on every row, beside the time of the change.
  if (shareStarts(groups))
    return groups.map((group) =>
      [...groupBy(group, ({ startMs }) => startMs)].flatMap(([startMs, own]) =>
        inPeriods(own, ({ updatedMs }) => updatedMs(), startMs),
      ),
    );
  return groups.map((group) => inPeriods(group, ({ startMs }) => startMs));
}

function inPeriods(
  entries: readonly Entry[],
  timeOf: (entry: Entry) => number | undefined,
  createdMs?: number,
): Entry[] {
  const events = entries
    .flatMap((entry) => {
      const atMs = timeOf(entry);
      return atMs === undefined ? [] : { entry, atMs, resolves: entry.state === 'resolved' };
    })
    .sort((a, b) => a.atMs - b.atMs || Number(a.resolves) - Number(b.resolves));
  const periods: { startMs: number; endMs?: number; entries: Entry[] }[] = [];
  for (const { entry, atMs, resolves } of events) {
    let period = periods.at(-1);
    // A note, a postmortem or the closing of a resolved incident does not open it again.
    if (!period || (period.endMs !== undefined && entry.state && !resolves)) {
      period = { startMs: createdMs ?? atMs, entries: [] };
      periods.push(period);
    }
    period.entries.push(entry);
    if (resolves) period.endMs ??= atMs;
  }
  return [
    ...entries.filter((entry) => timeOf(entry) === undefined),
    ...periods.flatMap(({ startMs, endMs, entries: own }) => own.map((entry) => ({ ...entry, startMs, endMs }))),
  ];
}
