import { isCause, type Row } from '../../schedules/calibration/calibrate.ts';
import { type Entry, earliest, latest, shareStarts } from './entry.ts';

/** Makes one incident of the rows that belong to it. */

/** The file's own order counts as the order of the updates if this share of the incidents agree on its direction. */
const MIN_AGREEMENT = 0.8;

/** `ofEvents` says that the rows are events in the order of time, each with the start and the end of its period. */
export function mergedRows(incidents: readonly Entry[][], ofEvents: boolean): Row[] {
  if (ofEvents)
    return incidents.map((entries) => rowOf(entries, { ...extentOf(entries), endMs: entries.at(-1)?.endMs }));
  const direction = directionOf(incidents);
  const areCopies = shareStarts(incidents);
  return incidents.map((written) => {
    const inFile = direction === 'newest first' ? written.toReversed() : written;
    const numbered = written.length > 1 ? inOrder(inFile) : undefined;
    const entries = numbered ?? (direction ? inFile : inFile.toSorted((a, b) => order(a.endMs, b.endMs)));
    // A later copy of a ticket corrects an earlier one. Rows for services or assignees each cover a part of the incident.
    const extent = numbered && areCopies ? lastKnown(entries) : extentOf(entries);
    const isOpenAgain = (numbered ?? direction) !== undefined && wasLeftReopened(entries, extent.endMs);
    return rowOf(entries, isOpenAgain ? { ...extent, endMs: undefined } : extent, written[0]);
  });
}

type Extent = Pick<Entry, 'startMs' | 'endMs' | 'isMaintenance'>;

function extentOf(entries: readonly Entry[]): Extent {
  return {
    startMs: earliest(entries.map(({ startMs }) => startMs)),
    endMs: latest(entries.map(({ endMs }) => endMs)),
    isMaintenance: entries.some(({ isMaintenance }) => isMaintenance),
  };
}

function lastKnown(entries: readonly Entry[]): Extent {
  return {
    startMs: entries.findLast(({ startMs }) => startMs !== undefined)?.startMs,
    endMs: entries.findLast(({ endMs }) => endMs !== undefined)?.endMs,
    isMaintenance: entries.at(-1)?.isMaintenance ?? false,
  };
}

/** What is not known comes first. */
function order(a: number | undefined, b: number | undefined): number {
  return a === b ? 0 : (a ?? -Infinity) - (b ?? -Infinity);
}

/** By the updates' numbers, or else their times. Undefined if neither tells the rows apart. */
function inOrder(entries: readonly Entry[]): Entry[] | undefined {
  for (const rank of [({ revision }: Entry) => revision, ({ updatedMs }: Entry) => updatedMs()]) {
    const ranks = new Set(entries.map(rank));
    if (ranks.size > 1 && !ranks.has(undefined))
      return entries.toSorted((a, b) => order(rank(a), rank(b)) || order(a.endMs, b.endMs));
  }
  return undefined;
}

/** By whether the rows that say "resolved" come last or first. Undefined for a file in no order, or with no states. */
function directionOf(incidents: readonly Entry[][]): 'oldest first' | 'newest first' | undefined {
  const isOver = (entry: Entry | undefined): number => Number(entry?.state === 'resolved');
  const votes = incidents.map((entries) => isOver(entries.at(-1)) - isOver(entries[0])).filter(Boolean);
  const agree = (vote: number): boolean => votes.filter((each) => each === vote).length > MIN_AGREEMENT * votes.length;
  return agree(1) ? 'oldest first' : agree(-1) ? 'newest first' : undefined;
}

/** An export may put the final end on every row, so an open row counts only if it has no end or was written after the end. */
function wasLeftReopened(entries: readonly Entry[], endMs: number | undefined): boolean {
  const last = entries.findLast(({ state }) => state);
  if (!last || last.state === 'resolved' || !entries.some(({ state }) => state === 'resolved')) return false;
  return last.endMs === undefined || (last.updatedMs() ?? -Infinity) > (endMs ?? Infinity);
}

function rowOf(entries: readonly Entry[], { startMs, endMs, isMaintenance }: Extent, first = entries[0]): Row {
  const place = first?.place ?? '';
  if (isMaintenance) return { place, dropped: 'it is maintenance' };
  if (startMs === undefined)
    return { place, dropped: entries.some(({ badStart }) => badStart) ? 'its start is no time' : 'it has no start' };
  if (endMs === undefined) {
    if (entries.some(({ badEnd }) => badEnd)) return { place, dropped: 'its end is no time' };
    const isOver = entries.findLast(({ state }) => state)?.state === 'resolved';
    return { place, dropped: isOver ? 'it is resolved but has no end' : 'it is still open' };
  }
  if (entries.every(({ repeats }) => repeats)) return { place, dropped: 'it repeats an earlier row' };
  return { place, startMs, endMs, cause: entries.findLast(({ cause }) => isCause(cause))?.cause };
}
