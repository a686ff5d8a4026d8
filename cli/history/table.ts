import { parse } from 'csv-parse/sync';
import { InputError, messageOf, orElse } from '../../common/errors.ts';

/** An export as rows of text, before anything is known of its columns. */

const SEPARATORS = [',', ';', '\t', '|'];
/** A title and an export's own remarks take fewer lines than this. */
const MAX_HEADER_LINE = 40;

export interface Table {
  header: string[];
  rows: { place: string; cells: string[] }[];
}

/** `isHeader` tells the header from a title above it. If it accepts no row, the header is the first of the widest rows. */
export function tableOf(path: string, text: string, isHeader: (cells: string[]) => boolean): Table {
  if (/^\s*(\{|\[\s*[{\]])/.test(text)) return fromJson(path, text);
  if (text.startsWith('PK')) throw new InputError(`${path}: is a spreadsheet or an archive; export it as CSV`);
  const readings = SEPARATORS.map((separator) => {
    const top = orElse([], () => linesOf(text, separator, MAX_HEADER_LINE));
    const widest = top.reduce((most, { cells }) => Math.max(most, cells.filter(Boolean).length), 0);
    const found = top.findIndex(({ cells }) => isHeader(cells));
    return {
      separator,
      found,
      widest,
      fallback: top.findIndex(({ cells }) => cells.filter(Boolean).length === widest),
    };
  });
  const [best] = readings.sort((a, b) => Number(b.found >= 0) - Number(a.found >= 0) || b.widest - a.widest);
  if (!best || best.widest === 0) throw new InputError(`${path}: is empty`);
  try {
    const [first, ...rows] = linesOf(text, best.separator).slice(best.found >= 0 ? best.found : best.fallback);
    const header = first?.cells ?? [];
    return { header, rows: rows.filter(({ cells }) => cells.join() !== header.join()) };
  } catch (error) {
    throw new InputError(`${path}: cannot be read as CSV: ${messageOf(error)}`);
  }
}

function linesOf(text: string, delimiter: string, to?: number): Table['rows'] {
  const records = parse(text, {
    delimiter,
    to,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    info: true,
  }) as unknown as { record: string[]; info: { lines: number } }[];
  return records
    .map(({ record, info }) => ({ place: `line ${info.lines}`, cells: record.map((cell) => cell.trim()) }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** The list in a page of Statuspage's or PagerDuty's incidents, PagerDuty's log entries or ServiceNow's records. */
function listIn(page: unknown): unknown {
  const { id, incidents, log_entries: entries, result, records } = Object(page) as Record<string, unknown>;
  return incidents ?? (id === undefined ? [entries, result, records].find(Array.isArray) : undefined);
}

/** The plain fields, and the id of the incident that a log entry refers to. */
function fieldsOf(item: unknown): Map<string, unknown> {
  const all = Object(item) as Record<string, unknown>;
  const { id } = Object(all.incident) as { id?: unknown };
  const fields = Object.entries(id === undefined ? all : { ...all, 'incident.id': id });
  return new Map(fields.filter(([, field]) => field === null || typeof field !== 'object'));
}

/** A list of objects, or pages that hold one. Each field is a column. */
function fromJson(path: string, text: string): Table {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    value = orElse(undefined, () => text.split('\n').flatMap((line): unknown => (line.trim() ? JSON.parse(line) : [])));
    if (!value) throw new InputError(`${path}: is not valid JSON: ${messageOf(error)}`);
  }
  const items = [value].flat().flatMap((each) => listIn(each) ?? each);
  const records = items.map(fieldsOf);
  const header = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (header.length === 0)
    throw new InputError(`${path}: has no incidents; it should be {"incidents": [...]} or a list`);
  const cellsOf = (record: Map<string, unknown>): string[] =>
    header.map((key) => String((record.get(key) as string | null) ?? '').trim());
  return { header, rows: records.map((record, index) => ({ place: `incident ${index + 1}`, cells: cellsOf(record) })) };
}
