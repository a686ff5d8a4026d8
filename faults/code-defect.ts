import type { App } from '../apps/app.ts';
import { editedFunctions } from '../changes/declarations.ts';
import { draftOf, type Item } from '../changes/draft.ts';
import { applies, applyEdits, type Edit, editsBetween, type Tree } from '../changes/edits.ts';
import { filesOf } from '../changes/layout.ts';
import { type Change, changesOf, isSame, requirementsOf } from '../changes/library.ts';
import { restoringEdits } from '../changes/withdrawal.ts';
import { must } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import type { Defect } from './defective-deploy.ts';
import type { Read } from './fault.ts';
import { sourceChanged } from './reads.ts';
import { couldOverwrite } from './residue.ts';
import type { TwinTraits } from './twin-traits.ts';

/** A change of the library with a bug in it. */
export interface FlawedChange extends Change {
  sound: Change;
  /** False for a bug from a fault pack, which must run in the sandbox. */
  trusted?: boolean;
}

/** One commit: the change with its bug, under the sound change's message and with its tests. */
export function twinDefect(app: App, twin: FlawedChange, { neededBy, residue }: Partial<TwinTraits> = {}): Defect {
  const spared = {
    functions: editedFunctions(twin.sound.after, twin.after),
    excluded: residue
      ? changesOf(app, twin.service).filter((each) => !isSame(each, twin) && couldOverwrite(each, residue))
      : [],
  };
  return defectIn(app, twin.service, () => [{ change: twin, trusted: twin.trusted, spared, neededBy }]);
}

/** A read of the bug's file. Its sign is a line of the bug or, if the bug only leaves something out, of the change. */
export function twinRead(app: App, { sound, after, slug }: FlawedChange): Read {
  const path = must(
    Object.keys(after).find((each) => after[each] !== sound.after[each]),
    `bug in ${slug}`,
  );
  const [knownGood = '', withoutBug = '', withBug = ''] = [app.files[path], sound.after[path], after[path]];
  const read = sourceChanged(path, `${knownGood}\n${withoutBug}`, withBug);
  return 'has' in read.sign ? read : sourceChanged(path, knownGood, withBug);
}

export interface Rider {
  /** The fault's id. */
  id: string;
  service: string;
  /** They apply to the known-good code. */
  edits: readonly Edit[];
  trusted: boolean;
}

/** One commit: a sound change of the service, with its message and tests, and the defect's edits besides. */
export function ridingDefect(app: App, rider: Rider): Defect {
  return defectIn(app, rider.service, () => carrying(app, rider));
}

/**
 * The commits that can carry a defect. Their order depends on no run's seed, so a run ships the one that admission tried.
 * A change that edits the defect's function could hide the defect, so it comes late. The last commit is the defect
 * alone, for a pack's defect that no change can carry.
 */
function carrying(app: App, { id, service, edits, trusted }: Rider): Item[] {
  const knownGood = filesOf(app, app.files, service);
  const flawed = applyEdits(knownGood, edits).tree;
  const functions = editedFunctions(knownGood, flawed);
  const fitting = (tree: Tree): readonly Edit[] | undefined =>
    [editsBetween(knownGood, flawed), edits].find((each) => applies(tree, each));
  const alone: Item = { edits: fitting, trusted, spared: { functions } };
  const couldHide = (change: Change): boolean =>
    [change, ...requirementsOf(change)]
      .flatMap(({ before, after }) => editedFunctions(before, after))
      .some((name) => functions.includes(name));
  const carriers = Random.stream(0, `carrier ${app.name} ${id}`)
    .shuffled(changesOf(app, service))
    .sort((a, b) => Number(couldHide(a)) - Number(couldHide(b)));
  return [...carriers.map((change) => ({ ...alone, change })).filter((item) => draftOf(knownGood, [item])), alone];
}

/** The commits are worked out only when they are needed, since a catalogue has hundreds of defects. */
function defectIn(app: App, service: string, commits: () => Item[]): Defect {
  return {
    service,
    get commits() {
      return commits();
    },
    restore: (tree) => restoringEdits(app, tree, service),
  };
}
