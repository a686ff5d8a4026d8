import { groupBy, obtain, sum } from '../../common/collections.ts';
import { HOUR } from '../../common/duration.ts';
import { plural } from '../../common/plural.ts';
import { logColumnsFor, quoted } from './columns.ts';
import { type Entry, earliest, latest } from './entry.ts';
import { withPeriods } from './events.ts';

/** Which rows are one incident. A column's name makes it a candidate for the id, and the times of its rows must bear that out. */

const NO_ID = /^(|[-–—?]+|n\/?a|#n\/a|null|none|nan)$/i;
/** An id that comes back later than this after its end has been used again, and not reopened. */
const MAX_PAUSE_MS = 7 * 24 * HOUR;
/** With more ids than this in doubt, a column is something else's id, such as a service's. */
const MAX_DOUBTFUL_SHARE = 0.25;
/** Distinct incidents seldom start together, so a file in which this share of the rows do is taken for a log. */
const MIN_LOG_SHARE = 0.2;

export interface Grouping {
  /** The columns that tell incidents apart. There are none if each row is an incident. */
  by: number[];
  incidents: Entry[][];
  warnings: string[];
}

export interface Export {
  header: readonly string[];
  entries: readonly Entry[];
  /** Whether each row is an event, with no end of its own. */
  ofEvents: boolean;
}

/** The rows of one id that have the same start. */
interface Span {
  startMs: number;
  endMs: number | undefined;
  title: string | undefined;
  entries: Entry[];
}

/** How a span follows the earlier ones of its id. */
type Link = 'continues' | 'overlaps' | 'pauses' | 'unrelated';

/** `named` are the columns of `--id`, which are believed. An empty list says that there is no id. */
export function groupingOf(file: Export, named: readonly number[] | undefined): Grouping {
  const { header, entries } = file;
  const rowByRow = { by: [], incidents: entries.map((entry) => [entry]), warnings: [] };
  if (named) return named.length > 0 ? byNamed(file, named) : rowByRow;
  const [ofIncidents = [], ofTickets = [], bare = []] = (['incidentId', 'ticketId', 'bareId'] as const).map((role) =>
    logColumnsFor(role, header).filter((column) => holdsIds(entries, column)),
  );
  const explicit = ofIncidents.length > 0 ? ofIncidents : ofTickets;
  const candidates = explicit.length > 0 ? explicit : bare;
  const [best] = candidates.map((column) => byGuess(file, column, explicit.length > 0)).sort((a, b) => b.fit - a.fit);
  const { by, incidents, warnings } = best ?? rowByRow;
  // A bare "id" that joins next to nothing may be the id of each update.
  const isSure = by.length > 0 && (explicit.length > 0 || isLog(incidents, entries));
  return { by, incidents, warnings: [...warnings, ...(isSure ? [] : updatesWarning(header, incidents))] };
}

/** False for an empty column, and for one such as "Incident" that holds titles. */
function holdsIds(entries: readonly Entry[], column: number): boolean {
  const texts = entries.map(({ cells }) => cells[column] ?? '').filter((text) => !NO_ID.test(text));
  return 2 * texts.filter((text) => /^\S+( \d+)?$/.test(text)).length > texts.length;
}

function isLog(incidents: readonly Entry[][], entries: readonly Entry[]): boolean {
  return incidents.length <= (1 - MIN_LOG_SHARE) * entries.length;
}

function keyOf({ cells }: Entry, columns: readonly number[]): string | undefined {
  const parts = columns.map((column) => cells[column] ?? '');
  return parts.some((part) => NO_ID.test(part)) ? undefined : JSON.stringify(parts);
}

/** A row with no key stands alone. */
function groupsOf({ entries, ofEvents }: Export, key: (entry: Entry) => string | undefined): Entry[][] {
  const groups = [...groupBy(entries, (entry) => key(entry) ?? entry).values()];
  return ofEvents ? withPeriods(groups) : groups;
}

function byNamed(file: Export, by: readonly number[]): Grouping {
  const incidents = groupsOf(file, (entry) => keyOf(entry, by));
  const stretched = incidents.filter((group) => linksOf(spansOf(group)).includes('unrelated'));
  const warnings = stretched
    .slice(0, 1)
    .map(
      ([first]) =>
        `${plural(stretched.length, 'id')} in ${quoted(file.header, by)} came back over a week after an end, as that of ${first?.place} did. Each was taken for one long incident; check --id.`,
    );
  return { by: [...by], incidents, warnings };
}

/** `fit` counts the rows that the column rightly joins, less those that it puts in doubt. */
function byGuess(file: Export, column: number, isExplicit: boolean): Grouping & { fit: number } {
  const { header, entries } = file;
  const [title] = logColumnsFor('title', header);
  const { by, key } = scoped(file, column);
  const ids = groupsOf(file, key).map((group) => judged(spansOf(group, title), isExplicit));
  const doubtful = ids.filter(({ isDoubtful }) => isDoubtful);
  const fit = sum(ids.map(({ spans, isDoubtful }) => (isDoubtful ? -1 : 1) * (rowsOf(spans).length - 1)));
  const name = quoted(header, [column]);
  const warningFor = (some: typeof ids, outcome: string): string[] =>
    some
      .slice(0, 1)
      .map(
        ({ spans }) =>
          `${plural(some.length, 'id')} in ${name}, such as that of ${spans[0]?.entries[0]?.place}, seem${some.length === 1 ? 's' : ''} to stand for several incidents, so ${outcome}. If each id is one incident, add --id ${name}.`,
      );
  if (doubtful.length <= MAX_DOUBTFUL_SHARE * ids.length) {
    const split = ids.filter(({ incidents }) => incidents.length > 1);
    return {
      by,
      incidents: ids.flatMap(({ incidents }) => incidents),
      warnings: warningFor(split, 'those were kept apart'),
      fit,
    };
  }
  const byStart = ids.flatMap(({ spans }) => spans.map((span) => span.entries));
  if (isLog(byStart, entries))
    return { by, incidents: byStart, warnings: warningFor(doubtful, 'only rows with the same start were merged'), fit };
  return {
    by: [],
    incidents: entries.map((entry) => [entry]),
    warnings: warningFor(doubtful, 'no rows were merged'),
    fit,
  };
}

/** Each project may count from 1. Rows with one id and one start are still one incident, which was moved or is shared. */
function scoped(
  { header, entries }: Export,
  column: number,
): { by: number[]; key(this: void, entry: Entry): string | undefined } {
  const idOf = (entry: Entry): string | undefined => keyOf(entry, [column]);
  const count = (key: (entry: Entry) => string | undefined): number => new Set(entries.map(key)).size;
  for (const scope of logColumnsFor('scope', header)) {
    const firstScopes = new Map<string, string | undefined>();
    const key = (entry: Entry): string | undefined => {
      const id = idOf(entry);
      const own = keyOf(entry, [scope]);
      return id && `${id} ${obtain(firstScopes, `${id} ${entry.startMs ?? own}`, () => own)}`;
    };
    if (count(key) > count(idOf)) return { by: [scope, column], key };
  }
  return { by: [column], key: idOf };
}

/** In the order of their starts. A row with no start goes with the row before it. */
function spansOf(group: readonly Entry[], title?: number): Span[] {
  let carriedMs = group.find(({ startMs }) => startMs !== undefined)?.startMs ?? 0;
  const byStart = groupBy(group, ({ startMs }) => {
    carriedMs = startMs ?? carriedMs;
    return carriedMs;
  });
  return [...byStart]
    .sort(([a], [b]) => a - b)
    .map(([startMs, entries]) => ({
      startMs,
      endMs: latest(entries.map(({ endMs }) => endMs)),
      title: (title !== undefined && entries.at(-1)?.cells[title]) || undefined,
      entries,
    }));
}

function rowsOf(spans: readonly Span[]): Entry[] {
  return spans.flatMap(({ entries }) => entries);
}

/** One link for each span but the first. */
function linksOf(spans: readonly Span[]): Link[] {
  let reachMs = -Infinity;
  return spans.slice(1).map((next, index) => {
    const { endMs, title } = spans[index] ?? next;
    if (endMs === undefined) return 'continues';
    reachMs = Math.max(reachMs, endMs);
    if (endMs === next.endMs || endMs === next.startMs || next.entries[0]?.state === 'reopened') return 'continues';
    if (title && next.title && title !== next.title) return 'unrelated';
    if (next.startMs <= reachMs) return 'overlaps';
    return next.startMs - reachMs <= MAX_PAUSE_MS ? 'pauses' : 'unrelated';
  });
}

/** The incidents of one id. A pause counts as a reopening if the column is named as the incident's id, or the title stays. */
function judged(spans: Span[], isExplicit: boolean): { spans: Span[]; incidents: Entry[][]; isDoubtful: boolean } {
  const links = linksOf(spans);
  const isTitled = spans.every(({ title }) => title);
  const apart = (link: Link | undefined): boolean =>
    link === 'unrelated' || (link === 'pauses' && !isExplicit && !isTitled);
  let number = 0;
  const numbered = spans.map((span, index) => {
    if (apart(links[index - 1])) number++;
    return { span, number };
  });
  const incidents = [...groupBy(numbered, (each) => each.number).values()].map((own) =>
    own.flatMap(({ span }) => span.entries),
  );
  // The long tickets of a busy service overlap one after another, but are never all open at once.
  const isChain =
    links.includes('overlaps') &&
    (spans.at(-1)?.startMs ?? 0) > (earliest(spans.map(({ endMs }) => endMs)) ?? Infinity);
  const isDoubtful =
    incidents.length > 1 || (links.includes('pauses') && !(isExplicit && isTitled)) || (isChain && !isExplicit);
  return { spans, incidents, isDoubtful };
}

/** Warns if many of the incidents share a start or an end, and names a column that would join them. */
function updatesWarning(header: readonly string[], incidents: readonly Entry[][]): string[] {
  const firsts = incidents.flatMap(([first]) => (first && !first.repeats ? first : []));
  for (const [field, what] of [
    ['startMs', 'start'],
    ['endMs', 'end'],
  ] as const) {
    const timed = firsts.filter((entry) => entry[field] !== undefined);
    const groups = [...groupBy(timed, (entry) => entry[field]).values()];
    const extra = timed.length - groups.length;
    if (extra < Math.max(2, MIN_LOG_SHARE * firsts.length)) continue;
    const likely = [...header.keys()].find(
      (column) =>
        !/\d:\d\d/.test(timed[0]?.cells[column] ?? '') &&
        new Set(timed.map(({ cells }) => cells[column])).size === groups.length &&
        groups.every((group) => group.every(({ cells }) => cells[column] === group[0]?.cells[column])),
    );
    const flag = likely === undefined ? '--id' : `--id, perhaps ${quoted(header, [likely])}`;
    return [
      `${extra} of ${firsts.length} rows have the same ${what} as another, as updates of one incident do, but each was taken for an incident. Name the incident's id with ${flag}. If each row is an incident, add --id none.`,
    ];
  }
  return [];
}
