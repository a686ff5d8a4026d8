import { HOUR, MINUTE, SECOND } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';

/** Which column is which, by the names that PagerDuty, Jira, Statuspage and people give them. */

/** Column names for each role, best first. An incident's start is preferred to the creation of its ticket. */
const NAMES = {
  start: [
    /^(start|started|starts|begin|began|begun|beginn|from|onset)$/,
    /^(detected|occurred|triggered|opened|open)$/,
    /^(created|creation|reported|declared|raised)$/,
    /^sys created$/,
  ],
  end: [
    /^(end|ended|ends|ende|finish|finished|stop|stopped|to|until)$/,
    /^(resolved|resolution|resolve|restored|recovered|resolutiondate)$/,
    /^(closed|close|completed|mitigated|fixed)$/,
  ],
  cause: [/^root cause( category| type)?$/, /^(cause|trigger|reason)( category| type)?$/],
  duration: [/^(duration|length|downtime|ttr|mttr|resolve)$/],
  zone: [/^(zone|timezone|tz)$/],
  kind: [/^(impact|type|kind|category|severity|priority|status|classification)$/],
};
type Role = keyof typeof NAMES;

/** Whole names of the columns that matter where an incident has many rows. */
const LOG_NAMES = {
  // PagerDuty's "incident key" is missing on purpose: all the incidents of one alert share it.
  incidentId: /^(incident|inc|outage) ?(id|sys id|uuid|number|num|no|nr|ref|reference)$/,
  ticketId: /^(issue|ticket|case|work item) ?(id|uuid|key|number|num|no|nr|ref|reference)$/,
  bareId: /^(number|key|id|sys id|uuid|no|nr|ref|reference|incident|issue|ticket)$/,
  scope:
    /^(project|space|page|account|tenant|instance|organi[sz]ation|org|workspace|repo|repository)( (key|id|name))?$/,
  title: /^((incident|issue) )?(title|summary|subject|short description)$/,
  state:
    /^((incident|issue|update|event|log entry|new|to) )?(state|status|type)$|^(to|to string|tostring|(new|to) value|event|action|activity( name)?)$/,
  updated:
    /^(sys |last )?(updated?|modified|changed?)( (at|on|date|time))?( utc)?$|^(event )?(timestamp|time|datetime)( utc)?$/,
  revision: /^(sys mod count|updates|revision|(update|sequence) (number|no))$/,
};

/** Words that say nothing of a column's role. */
const FILLER =
  /^(incident|issue|outage|event|alert|impact|downtime|customer|actual|custom|field|at|on|of|date|time|datetime|timestamp|ts|utc|gmt|local|[ecmp][sd]?t|cest?|epoch|unix|iso|relative|offset|in)$/;
const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|millis|milliseconds)$/, 1],
  [/^(s|secs?|seconds)$/, SECOND],
  [/^(mins?|minutes)$/, MINUTE],
  [/^(h|hrs?|hours)$/, HOUR],
  [/^days$/, 24 * HOUR],
];

/** The columns that the user has named. */
export interface ColumnFlags {
  start?: string | undefined;
  end?: string | undefined;
  cause?: string | undefined;
  /** Those that together identify an incident, or the word `none`. */
  id?: readonly string[] | undefined;
}

export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/\(?[A-Z]\w+\/[A-Z]\w+\)?|[+-]\d\d:?\d\d/g, '')
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** What a number in the column counts, if its name says. */
export function unitOf(name: string): number | undefined {
  return UNITS.find(([spellings]) => wordsOf(name).some((word) => spellings.test(word)))?.[1];
}

/** The columns with the best name for a role. There are two where a date and its time stand apart. */
export function columnsFor(role: Role, header: readonly string[]): number[] {
  const keyWords = header.map((name) => {
    const words = wordsOf(name).filter((word) => !UNITS.some(([unit]) => unit.test(word)));
    // "Seconds to resolve" is a length of time, and "Resolved at" is not.
    const isDuration = words.includes('to') && words.length > 1;
    if (isDuration) return role === 'duration' ? (words.at(-1) ?? '') : '';
    const meaningful = words.filter((word) => !FILLER.test(word));
    return (meaningful.length > 0 ? meaningful : words.slice(-1)).join(' ');
  });
  const having = (name: RegExp): number[] => [...keyWords.keys()].filter((index) => name.test(keyWords[index] ?? ''));
  const ranked = NAMES[role].map(having);
  // Jira's "Resolution" says how an issue ended, and its "Resolved" when.
  const plain = (index: number): boolean => role !== 'end' || header[index]?.trim().toLowerCase() !== 'resolution';
  return ranked.map((found) => found.filter(plain)).find(({ length }) => length > 0) ?? [];
}

/** The columns whose names fit a role in a log, from left to right. */
export function logColumnsFor(role: keyof typeof LOG_NAMES, header: readonly string[]): number[] {
  const names = header.map((name) => wordsOf(name.replace('#', ' number')).join(' '));
  return [...names.keys()].filter((index) => LOG_NAMES[role].test(names[index] ?? ''));
}

export function quoted(header: readonly string[], columns: readonly number[]): string {
  return columns.map((column) => `"${header[column]}"`).join(' with ');
}

function columnNamed(name: string, header: readonly string[]): number {
  const key = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return header.includes(name) ? header.indexOf(name) : header.map(key).indexOf(key(name));
}

/** The column that the user named for a role, or else the best by name. Throws if the named one is missing. */
export function chosenColumns(
  path: string,
  role: 'start' | 'end' | 'cause',
  header: readonly string[],
  asked: ColumnFlags,
): number[] {
  const name = asked[role];
  return name === undefined ? columnsFor(role, header) : [requireColumn(path, role, name, header)];
}

/** The columns of `--id`: none for `--id none`, and undefined without the flag. Throws if one is missing. */
export function idColumns(path: string, header: readonly string[], { id }: ColumnFlags): number[] | undefined {
  if (id?.length === 1 && id[0]?.toLowerCase() === 'none') return [];
  return id?.map((name) => requireColumn(path, 'id', name, header));
}

function requireColumn(path: string, role: keyof ColumnFlags, name: string, header: readonly string[]): number {
  const index = columnNamed(name, header);
  if (index === -1) throw new InputError(`${path}: has no column "${name}" for --${role}; ${suggest(name, header)}`);
  return index;
}

export function isHeader(cells: readonly string[], asked: ColumnFlags): boolean {
  const has = (role: 'start' | 'end'): boolean =>
    asked[role] === undefined ? columnsFor(role, cells).length > 0 : columnNamed(asked[role], cells) !== -1;
  const hasAny = (...roles: (keyof typeof LOG_NAMES)[]): boolean =>
    roles.some((role) => logColumnsFor(role, cells).length > 0);
  const isOfEvents =
    (has('start') || hasAny('updated')) && hasAny('state') && hasAny('incidentId', 'ticketId', 'bareId');
  return isOfEvents || (has('start') && (has('end') || columnsFor('duration', cells).length > 0));
}
