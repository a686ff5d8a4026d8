import { isDeepStrictEqual } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { differing, type Leaves, leafName, leavesOf, setLeaf } from '../kubernetes/api/leaves.ts';
import {
  type ApiObject,
  failureMessageOf,
  pathOf,
  type Ref,
  type Rest,
  read,
  titleOf,
} from '../kubernetes/api/objects.ts';
import { unstick } from './stuck-pods.ts';

/** What a run has changed in a user's namespace, and how that is put back: by the harness, its watchdog or `cleanup`. */

export const UNDO_NAME = 'undo';
const ATTEMPTS = 20;

export interface Entry extends Ref {
  uid: string | undefined;
  /** The object without the run's changes. */
  before: Leaves;
  /**
   * For each leaf that the run has changed, the values that the server stored or was about to store. Null means that
   * the leaf was removed.
   */
  written: Record<string, unknown[]>;
}

export interface Restoration {
  restored: string[];
  /** What other people changed during the run. Their changes are kept. */
  edits: string[];
  failures: string[];
}

export interface Undo {
  namespace: string;
  entries: Entry[];
  edits: string[];
  /** Once this is set, nothing more may be changed. */
  closed?: boolean;
  restoration?: Restoration;
}

interface UndoMap extends ApiObject {
  apiVersion: string;
  binaryData: Record<string, string>;
}

export function undoMapOf(undo: Undo, resourceVersion?: string): UndoMap {
  const binaryData = { 'undo.json.gz': gzipSync(JSON.stringify(undo)).toString('base64') };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: UNDO_NAME, resourceVersion }, binaryData };
}

/** `runNamespace` is the run's own namespace. */
export async function readUndo(
  rest: Rest,
  runNamespace: string,
): Promise<{ undo: Undo; version?: string } | undefined> {
  const map = await read<UndoMap>(rest, pathOf(runNamespace, 'ConfigMap', UNDO_NAME));
  if (!map) return undefined;
  const json = gunzipSync(Buffer.from(map.binaryData['undo.json.gz'] ?? '', 'base64')).toString();
  return { undo: JSON.parse(json) as Undo, version: map.metadata?.resourceVersion };
}

/** What a value would be without the run's changes, and whether someone else has changed it too. */
export function undone({ before, written }: Entry, leaf: string, live: unknown): { value: unknown; foreign: boolean } {
  const ours = written[leaf] ?? [];
  const original = before[leaf];
  if ([original, ...ours].some((each) => isDeepStrictEqual(each ?? null, live ?? null)))
    return { value: original, foreign: false };
  if (typeof live !== 'string' || typeof original !== 'string' || !original.includes('\n'))
    return { value: live, foreign: true };
  // The run replaces only whole lines of a file, so its lines can be reverted while another person's lines stay.
  const [lines, originals] = [live.split('\n'), original.split('\n')];
  for (const text of ours) {
    for (const [index, line] of String(text).split('\n').entries()) {
      const place = line === originals[index] ? -1 : placeOf(lines, line, index);
      if (place !== -1) lines[place] = originals[index] ?? line;
    }
  }
  return { value: lines.join('\n'), foreign: true };
}

/**
 * The index of a line: `was` if it has not moved, or else its only occurrence. It is -1 if there is none, or several.
 */
export function placeOf(lines: readonly string[], line: string, was: number): number {
  if (lines[was] === line) return was;
  return lines.indexOf(line) === lines.lastIndexOf(line) ? lines.indexOf(line) : -1;
}

export function editOf(ref: Ref, leaf: string): string {
  return `${titleOf(ref)}: ${leafName(leaf)}`;
}

/**
 * Closes the undo record, so that a harness that is still alive makes no further change, and then restores the
 * namespace.
 */
export async function closeAndRestore(rest: Rest, runNamespace: string): Promise<Restoration | undefined> {
  const path = pathOf(runNamespace, 'ConfigMap', UNDO_NAME);
  for (;;) {
    const { undo, version } = (await readUndo(rest, runNamespace)) ?? {};
    if (!undo || undo.restoration?.failures.length === 0) return undo?.restoration;
    const closed = { ...undo, closed: true };
    if ((await rest('PUT', path, undoMapOf(closed, version))).status === 409) continue;
    const restoration = await restore(rest, undo);
    await rest('PUT', path, undoMapOf({ ...closed, restoration }));
    return restoration;
  }
}

/**
 * Reverts the recorded changes, and is safe to repeat. ConfigMaps come first in a record, so that new pods read the
 * restored files.
 */
export async function restore(rest: Rest, { namespace, entries, edits }: Undo): Promise<Restoration> {
  const restoration: Restoration = { restored: [], edits: [...edits], failures: [] };
  for (const entry of entries) {
    // The cluster refuses the whole object if one restored value conflicts with another person's change. Each value is
    // then tried alone.
    const refusal = await restoreEntry(rest, namespace, entry, Object.keys(entry.written), restoration);
    for (const leaf of refusal === undefined ? [] : Object.keys(entry.written)) {
      const why = await restoreEntry(rest, namespace, entry, [leaf], restoration);
      if (why !== undefined) restoration.failures.push(`${editOf(entry, leaf)}: ${why}`);
    }
    if (entry.kind === 'StatefulSet' && restoration.restored.includes(titleOf(entry)))
      await unstick(rest, namespace, entry.name);
  }
  return { ...restoration, restored: [...new Set(restoration.restored)], edits: [...new Set(restoration.edits)] };
}

/** Resolves with the cluster's refusal, if it refuses. */
async function restoreEntry(
  rest: Rest,
  namespace: string,
  entry: Entry,
  chosen: readonly string[],
  { restored, edits }: Restoration,
): Promise<string | undefined> {
  const path = pathOf(namespace, entry.kind, entry.name);
  for (let attempt = 1; ; attempt++) {
    const apiObject = await read(rest, path);
    if (!apiObject || apiObject.metadata?.uid !== entry.uid) {
      edits.push(`${titleOf(entry)}: ${apiObject ? 'made anew' : 'deleted'}`);
      return undefined;
    }
    const live = leavesOf(apiObject);
    for (const leaf of differing(entry.before, live)) {
      const { value, foreign } = undone(entry, leaf, live[leaf]);
      if (foreign) edits.push(editOf(entry, leaf));
      if (chosen.includes(leaf)) setLeaf(apiObject, leaf, value);
    }
    const wanted = leavesOf(apiObject);
    if (differing(live, wanted).length === 0) return undefined;
    const answer = await rest('PUT', path, apiObject);
    if (answer.status === 200) {
      // A webhook may set a value again on every write.
      edits.push(...differing(wanted, leavesOf(answer.body as ApiObject)).map((leaf) => editOf(entry, leaf)));
      return void restored.push(titleOf(entry));
    }
    if (answer.status !== 409 || attempt === ATTEMPTS) return failureMessageOf(answer);
  }
}

export function restorationLines({ restored, edits, failures }: Restoration): string[] {
  return [
    restored.length > 0 ? `Put back: ${restored.join(', ')}` : 'Nothing had to be put back',
    ...edits.map((edit) => `Left as someone else changed it: ${edit}`),
    ...failures.map((failure) => `NOT put back: ${failure}`),
  ];
}
