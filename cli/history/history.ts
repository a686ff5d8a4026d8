import { obtain, sum } from '../../common/collections.ts';
import { HOUR, MINUTE, parseDuration, SECOND } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { readText, refuseFence } from '../../config/text-file.ts';
import type { Row } from '../../schedules/calibration/calibrate.ts';
import {
  type ColumnFlags,
  chosenColumns,
  columnsFor,
  idColumns,
  isHeader,
  logColumnsFor,
  quoted,
  unitOf,
} from './columns.ts';
import type { Entry } from './entry.ts';
import { groupingOf } from './identity.ts';
import { mergedRows } from './merge.ts';
import { type Cell, type DateOptions, momentsIn, numberIn } from './moments.ts';
import { stateColumn, stateIn } from './states.ts';
import { type Table, tableOf } from './table.ts';
import { zoneNamed } from './written-date.ts';

const MAX_MIB = 64;
const STILL_OPEN =
  /^(|[-–—?]+|n\/?a|#n\/a|null|none|nan|nat|open|ongoing|active|unresolved|not resolved|tbd|in progress|present)$/i;
const MAINTENANCE = /^(scheduled |planned )?maintenance$|^(scheduled|planned)$/i;

export interface HistoryOptions extends DateOptions {
  columns: ColumnFlags;
}

export interface History {
  /** One for each incident. */
  rows: Row[];
  /** How many rows were merged into how many incidents, and by which columns. Null if no incident has several rows. */
  merged: { by: string[]; rows: number; incidents: number } | null;
  /** What had to be assumed. */
  notes: string[];
  /** Why the count of incidents may be wrong. */
  warnings: string[];
}

/** Which column is which. A log of events has neither an end nor a duration. */
interface Layout {
  start: number[];
  end: number[];
  duration: number | undefined;
  cause: number | undefined;
  state: number | undefined;
  updated: number | undefined;
}

/** An incident history as people export it. */
export function readHistory(path: string, options: HistoryOptions): History {
  const asked = options.columns;
  const text = readText(path, { maxMiB: MAX_MIB, lenient: true });
  refuseFence(path, text);
  const table = tableOf(path, text, (cells) => isHeader(cells, asked));
  const { header } = table;
  const named = idColumns(path, header, asked);
  const layout = layoutOf(path, table, asked);
  const ofEvents = layout.end.length === 0 && layout.duration === undefined;
  const lacking = (role: string, otherwise = ''): InputError =>
    new InputError(
      `${path}: no column looks like an incident's ${role}; name one with --${role}${otherwise}. It has: ${header.join(', ')}`,
    );
  if (layout.start.length === 0) throw lacking('start');
  if (ofEvents && layout.state === undefined) throw lacking('end');

  const { entries, notes } = entriesOf(path, table, layout, options);
  const { by, incidents: groups, warnings } = groupingOf({ header, entries, ofEvents }, named);
  // Plain copies of a row are reported as repeats, and not as updates.
  const incidents = groups.flatMap((group) =>
    group.slice(1).every(({ repeats }) => repeats) ? group.map((entry) => [entry]) : [group],
  );
  const several = incidents.filter(({ length }) => length > 1);
  const changesState = (group: Entry[]): boolean => group.some(({ state }) => state !== group[0]?.state);
  if (ofEvents && 2 * several.filter(changesState).length <= incidents.length)
    throw lacking('end', ", or the incident's id with --id if each row is an update");
  const merged = {
    by: by.map((column) => header[column] ?? ''),
    rows: sum(several.map(({ length }) => length)),
    incidents: several.length,
  };
  return {
    rows: mergedRows(incidents, ofEvents),
    merged: several.length > 0 ? merged : null,
    notes: [sourcesOf(header, layout), ...notes],
    warnings,
  };
}

function layoutOf(path: string, table: Table, asked: ColumnFlags): Layout {
  const state = stateColumn(table);
  // In a log of changes, "From" and "To" hold states and not times.
  const isChangeLog = state !== undefined && /^to$/i.test(table.header[state] ?? '');
  const header = table.header.map((name) => (isChangeLog && /^(from|to)$/i.test(name) ? '' : name));
  const [start = [], end = []] = (['start', 'end'] as const).map((role) =>
    timeColumns(path, role, table, chosenColumns(path, role, header, asked)),
  );
  const [cause] = chosenColumns(path, 'cause', header, asked);
  const [duration] = end.length > 0 ? [] : columnsFor('duration', header);
  const updated = logColumnsFor('updated', header).find((column) => mostly(table, column, /\d:\d\d|^[\d.,]{5,}$/));
  const hasOnlyUpdates = start.length + end.length === 0 && duration === undefined && state !== undefined;
  return { start: hasOnlyUpdates && updated !== undefined ? [updated] : start, end, duration, cause, state, updated };
}

function sourcesOf(header: readonly string[], { start, end, duration, cause, state }: Layout): string {
  const causes = cause === undefined ? '' : `, and causes from ${quoted(header, [cause])}`;
  if (end.length === 0 && duration === undefined && state !== undefined)
    return `Starts are from the earliest ${quoted(header, start)}, ends from the row that ${quoted(header, [state])} marks as resolved${causes}.`;
  const until =
    duration === undefined ? `ends from ${quoted(header, end)}` : `lengths from ${quoted(header, [duration])}`;
  return `Starts are from ${quoted(header, start)}, ${until}${causes}.`;
}

function entriesOf(
  path: string,
  { header, rows }: Table,
  { start, end, duration, cause, state, updated }: Layout,
  options: DateOptions,
): { entries: Entry[]; notes: string[] } {
  const [zone] = columnsFor('zone', header);
  const [revision] = logColumnsFor('revision', header);
  const kinds = columnsFor('kind', header);
  const read = rows.map(({ place, cells }) => {
    const cellAt = (columns: readonly number[]): Cell => {
      const written = columns
        .map((column) => cells[column] ?? '')
        .join(' ')
        .trim();
      const zoneName = zone === undefined || !written.includes(':') ? undefined : cells[zone];
      return { place: `${path}: ${place}`, text: zoneName && zoneNamed(zoneName) ? `${written} ${zoneName}` : written };
    };
    return { place, cells, cellAt, began: cellAt(start), ended: cellAt(duration === undefined ? end : [duration]) };
  });
  const pairs = read.map(({ began, ended }) => (end.length > 0 ? [began, ended] : [began]));
  const moments = momentsIn(pairs, unitOf(quoted(header, start)), options);
  const known = new Map<string, number | null>();
  const timeIn = ({ text }: Cell): number | undefined =>
    obtain(known, text, () => moments.read(text) ?? null) ?? undefined;
  const seen = new Set<string>();
  const entries = read.map(({ place, cells, cellAt, began, ended }): Entry => {
    // With no id or title, two rows that are alike may well be two incidents.
    const repeats = cells.length > 2 && seen.has(cells.join());
    seen.add(cells.join());
    const textAt = (column: number | undefined): string => (column === undefined ? '' : (cells[column] ?? ''));
    const isMaintenance = kinds.some((column) => MAINTENANCE.test(textAt(column)));
    const startMs = timeIn(began);
    const isOpen = STILL_OPEN.test(ended.text);
    const afterLength = (column: number): number | undefined =>
      startMs === undefined || isMaintenance ? undefined : startMs + lengthOf(ended, header[column] ?? '');
    const readMs = isOpen ? undefined : duration === undefined ? timeIn(ended) : afterLength(duration);
    const endMs = Number.isNaN(readMs) ? undefined : readMs;
    return {
      place,
      cells,
      startMs,
      endMs,
      badStart: startMs === undefined && began.text !== '',
      badEnd: endMs === undefined && !isOpen,
      cause: textAt(cause),
      state: stateIn(textAt(state)),
      isMaintenance,
      repeats,
      updatedMs: () => (updated === undefined ? undefined : timeIn(cellAt([updated]))),
      revision: /^\d+$/.test(textAt(revision)) ? Number(textAt(revision)) : undefined,
    };
  });
  return { entries, notes: moments.notes };
}

function mostly({ rows }: Table, column: number, form: RegExp): boolean {
  const filled = rows.flatMap(({ cells }) => cells[column] || []);
  return 2 * filled.filter((cell) => form.test(cell)).length > filled.length;
}

/** Chooses among columns with a fitting name: the only one that holds times, or a date column and its time column. */
function timeColumns(path: string, role: string, table: Table, columns: readonly number[]): number[] {
  const { header, rows } = table;
  const filled = columns.length > 1 ? columns.filter((column) => mostly(table, column, /\d/)) : [...columns];
  const clocks = filled.filter((column) => mostly(table, column, /^\d\d?:\d\d/));
  if (filled.length < 2) return filled;
  if (filled.length === 2 && clocks.length === 1)
    return [...filled.filter((column) => column !== clocks[0]), ...clocks];
  const [first = 0] = filled;
  if (filled.every((column) => rows.every(({ cells }) => cells[column] === cells[first]))) return [first];
  const names = filled.map((column) => `"${header[column]}"`).join(' and ');
  throw new InputError(`${path}: ${names} could each be an incident's ${role}; choose one with --${role}`);
}

function lengthOf(cell: Cell, column: string): number {
  const [, hours, minutes, seconds = 0] = /^(\d+):(\d\d)(?::(\d\d))?$/.exec(cell.text) ?? [];
  if (hours) return Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
  const [number, unitMs] = [numberIn(cell), unitOf(column)];
  if (number === undefined) return parseDuration(cell.text) ?? Number.NaN;
  if (!unitMs)
    throw new InputError(`${cell.place}: "${cell.text}" has no unit; name its column like "${column} (minutes)"`);
  return number * unitMs;
}
