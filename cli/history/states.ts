import { boundedCache } from '../../common/collections.ts';
import { logColumnsFor, wordsOf } from './columns.ts';
import type { Table } from './table.ts';

/** What a row says of its incident's state, in the words of ServiceNow, Jira, PagerDuty and Statuspage. */

export type State = 'open' | 'reopened' | 'resolved';

const STATES: readonly (readonly [RegExp, State])[] = [
  [/^(resolved?|closed?|done|completed?|fixed|recovered|restored)$/, 'resolved'],
  [/^re ?open(ed)?$/, 'reopened'],
  [/^(new|created|open(ed)?|active|to do|(work )?in progress|on hold|pending|(awaiting|waiting)( .+)?)$/, 'open'],
  [/^(trigger(ed)?|acknowledged?|investigating|identified|monitoring)$/, 'open'],
];
/** As in "incident.resolved" and "resolve_log_entry". */
const AFFIXES = /^(incident|issue) | log entry( reference)?$/g;
const MAX_STATE_LENGTH = 60;
const cached = boundedCache<State | null>(1000);

/** Undefined for a row that changes no state, such as a note or a notification. */
export function stateIn(text: string): State | undefined {
  if (text.length > MAX_STATE_LENGTH) return undefined;
  const state = cached(text, () => {
    const words = wordsOf(text).join(' ').replace(AFFIXES, '');
    return STATES.find(([spellings]) => spellings.test(words))?.[1] ?? null;
  });
  return state ?? undefined;
}

/**
 * The column that gives each row's state. A log may also carry the incident's final status on every row, so the column that
 * says "resolved" least often wins. One that mostly holds times is no state, whatever its name.
 */
export function stateColumn({ header, rows }: Table): number | undefined {
  const found = logColumnsFor('state', header).flatMap((column) => {
    const texts = rows.map(({ cells }) => cells[column] ?? '');
    const resolved = texts.filter((text) => stateIn(text) === 'resolved').length;
    return resolved > 0 && 2 * texts.filter((text) => /^\d/.test(text)).length < texts.length
      ? { column, resolved }
      : [];
  });
  return found.sort((a, b) => a.resolved - b.resolved)[0]?.column;
}
