import { must } from '../../common/errors.ts';
import { differing, type Leaves, leavesOf, setLeaf } from '../kubernetes/api/leaves.ts';
import {
  type Answer,
  type ApiObject,
  failureMessageOf,
  pathOf,
  type Ref,
  type Rest,
  read,
  titleOf,
} from '../kubernetes/api/objects.ts';
import { type Entry, editOf, readUndo, restore, UNDO_NAME, type Undo, undoMapOf, undone } from './undo.ts';

/** Makes every change to a user's objects. Each change is recorded in the cluster before it is made. */
export class UndoLog {
  readonly undo: Undo;
  readonly #rest: Rest;
  readonly #runNamespace: string;
  readonly #note: (text: string) => void;
  #version: string | undefined;
  #lastEdit: Promise<unknown> = Promise.resolve();

  /**
   * `runNamespace` is the run's own namespace. `apiObjects` are all the objects that the run may change, in their present
   * state.
   */
  constructor(
    rest: Rest,
    runNamespace: string,
    namespace: string,
    apiObjects: readonly [Ref, ApiObject][],
    note: (text: string) => void,
  ) {
    const entries = apiObjects.map(([ref, apiObject]) => ({
      ...ref,
      uid: apiObject.metadata?.uid,
      before: leavesOf(apiObject),
      written: {},
    }));
    const rank = ({ kind }: Entry): number => Number(kind !== 'ConfigMap');
    this.undo = { namespace, entries: entries.sort((a, b) => rank(a) - rank(b)), edits: [] };
    this.#rest = rest;
    this.#runNamespace = runNamespace;
    this.#note = note;
  }

  async open(): Promise<void> {
    await this.#save('POST', pathOf(this.#runNamespace, 'ConfigMap'));
  }

  /** Refuses further changes, and resolves once the change in progress has finished. */
  async close(): Promise<void> {
    this.undo.closed = true;
    await this.#lastEdit;
  }

  /** Changes an object. Resolves with the result, or with undefined if the change could not be made in full. */
  edit<T extends ApiObject>(ref: Ref, change: (apiObject: T) => void): Promise<T | undefined> {
    const edit = this.#lastEdit.then(() => this.#edit(ref, change));
    this.#lastEdit = edit.catch(() => undefined);
    return edit;
  }

  async #edit<T extends ApiObject>(ref: Ref, change: (apiObject: T) => void): Promise<T | undefined> {
    const { namespace, entries } = this.undo;
    const entry = must(
      entries.find(({ kind, name }) => kind === ref.kind && name === ref.name),
      `record of ${titleOf(ref)}`,
    );
    const path = pathOf(namespace, ref.kind, ref.name);
    while (!this.undo.closed) {
      const apiObject = await read<T>(this.#rest, path);
      if (!apiObject || apiObject.metadata?.uid !== entry.uid)
        return this.#report(`${titleOf(ref)}: ${apiObject ? 'made anew' : 'deleted'}`);
      const live = leavesOf(apiObject);
      change(apiObject);
      const wanted = leavesOf(apiObject);
      const changed = differing(live, wanted);
      const ours = changed.filter((leaf) => this.#claim(entry, leaf, live[leaf]));
      for (const leaf of changed) if (!ours.includes(leaf)) setLeaf(apiObject, leaf, live[leaf]);
      if (ours.length === 0) return changed.length === 0 ? apiObject : undefined;
      const answer = await this.#write(entry, path, live, apiObject);
      if (answer.status === 409) continue;
      if (answer.status !== 200) {
        this.#note(`The cluster refused a change to ${titleOf(ref)}: ${failureMessageOf(answer)}`);
        return undefined;
      }
      return ours.length === changed.length ? (answer.body as T) : undefined;
    }
    return undefined;
  }

  /**
   * The server does not store what it is sent: it rewrites quantities, drops empty values and runs webhooks. So the
   * record takes its answers: that of a dry run before the change, and the real one after it.
   */
  async #write(entry: Entry, path: string, live: Leaves, apiObject: ApiObject): Promise<Answer> {
    const changesIn = ({ body }: Answer): [string, unknown][] => {
      const stored = leavesOf(body as ApiObject);
      return differing(live, stored)
        .filter((leaf) => !undone(entry, leaf, live[leaf]).foreign || entry.kind === 'ConfigMap')
        .map((leaf) => [leaf, stored[leaf] ?? null]);
    };
    const preview = await this.#rest('PUT', `${path}?dryRun=All`, apiObject);
    if (preview.status !== 200) return preview;
    for (const [leaf, value] of changesIn(preview)) entry.written[leaf] = [live[leaf] ?? null, value];
    await this.#update();
    const answer = await this.#rest('PUT', path, apiObject);
    if (answer.status !== 200) return answer;
    for (const [leaf, value] of changesIn(answer)) entry.written[leaf] = [value];
    try {
      await this.#update();
    } catch (error) {
      // The watchdog may have restored the namespace just before this change, and will not do so again.
      await restore(this.#rest, this.undo);
      throw error;
    }
    return answer;
  }

  /**
   * Whether the run may change a value. It may not if someone else has set it, except in a ConfigMap's file, where
   * their lines are kept.
   */
  #claim(entry: Entry, leaf: string, live: unknown): boolean {
    const { value, foreign } = undone(entry, leaf, live);
    if (!foreign) return true;
    this.#report(editOf(entry, leaf));
    if (entry.kind !== 'ConfigMap' || !String(value).includes('\n')) return false;
    entry.before[leaf] = value;
    return true;
  }

  #report(edit: string): undefined {
    if (this.undo.edits.includes(edit)) return;
    this.undo.edits.push(edit);
    this.#note(`Someone else has changed ${edit}; their change stays`);
  }

  #update(): Promise<void> {
    return this.#save('PUT', pathOf(this.#runNamespace, 'ConfigMap', UNDO_NAME));
  }

  async #save(method: string, path: string): Promise<void> {
    const answer = await this.#rest(method, path, undoMapOf({ ...this.undo, closed: false }, this.#version));
    if (answer.status < 300) return void (this.#version = (answer.body as ApiObject).metadata?.resourceVersion);
    // A conflict may come from our own earlier write, if its response was lost.
    const stored = answer.status === 409 ? await readUndo(this.#rest, this.#runNamespace) : undefined;
    if (!stored) throw new Error(`cannot record a change before making it: ${failureMessageOf(answer)}`);
    if (stored.undo.closed)
      throw new Error('the namespace has been put back meanwhile, so this run may change no more');
    this.#version = stored.version;
    await this.#update();
  }
}
