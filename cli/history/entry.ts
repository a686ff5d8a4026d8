import type { State } from './states.ts';

/** One row of an export, once its cells have been read. An incident may have many. */
export interface Entry {
  place: string;
  cells: readonly string[];
  startMs: number | undefined;
  endMs: number | undefined;
  /** Whether the cell has a text that is neither a time nor a sign for "not yet". */
  badStart: boolean;
  badEnd: boolean;
  cause: string | undefined;
  state: State | undefined;
  isMaintenance: boolean;
  /** Whether an earlier row has all the same cells. */
  repeats: boolean;
  /** When the row was written. It is read only when asked for, since most files never need it. */
  updatedMs(this: void): number | undefined;
  /** The number of the update, such as ServiceNow's `sys_mod_count`. */
  revision: number | undefined;
}

export function earliest(times: readonly (number | undefined)[]): number | undefined {
  return times.reduce((least, ms) => (ms === undefined ? least : Math.min(ms, least ?? ms)), undefined);
}

export function latest(times: readonly (number | undefined)[]): number | undefined {
  return times.reduce((most, ms) => (ms === undefined ? most : Math.max(ms, most ?? ms)), undefined);
}

/** Whether most groups of several rows repeat one start, as copies of a ticket do. Otherwise each row has a time of its own. */
export function shareStarts(groups: readonly (readonly Entry[])[]): boolean {
  const several = groups.filter(({ length }) => length > 1).map((group) => group.map(({ startMs }) => startMs));
  return 2 * several.filter((starts) => earliest(starts) === latest(starts)).length > several.length;
}
