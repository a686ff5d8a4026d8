import { applies, applyEdits, type Edit, EditConflict, type Tree } from './edits.ts';
import { type Change, isIn, requirementsOf } from './library.ts';
import type { Reserved } from './reservations.ts';

/** One commit of a deploy, before it has an author: a change of the library, other edits, or a change with edits on top. */
export interface Item {
  change?: Change | undefined;
  /** Gets the tree with the change in it. It returns undefined if the edits do not fit there. */
  edits?(this: void, tree: Tree): readonly Edit[] | undefined;
  /** Small rewrites that come after the rest. */
  tidyings?: readonly Edit[];
  /** False for code from a fault pack, which must run in the sandbox. */
  trusted?: boolean | undefined;
  /** What the tidyings and the deploy's other commits must leave alone. */
  spared?: Reserved;
  /** A change that a later deploy builds on this one. It must fit at the end of this deploy. */
  neededBy?: Change | undefined;
}

/** Whether changes that are in the service may have to be reverted before this commit. */
export function mayNeedRoom({ change, spared }: Item): boolean {
  return (change ?? spared?.functions ?? spared?.excluded) !== undefined;
}

export interface DraftCommit {
  item: Item;
  edits: readonly Edit[];
  before: Tree;
  after: Tree;
}

/**
 * Applies items in order, each after any change that it requires and the tree lacks. The result is undefined if one does
 * not fit, or if at the end one could not be reverted or built on by the change that needs it.
 */
export function draftOf(start: Tree, items: readonly Item[]): DraftCommit[] | undefined {
  const commits: DraftCommit[] = [];
  let tree = start;
  const add = (item: Item): Edit[] => {
    const own = item.change?.edits ?? [];
    const more = item.edits ? item.edits(applyEdits(tree, own).tree) : [];
    if (!more) throw new EditConflict('the edits do not fit');
    const edits = [...own, ...more, ...(item.tidyings ?? [])];
    const applied = applyEdits(tree, edits);
    commits.push({ item, edits, before: tree, after: applied.tree });
    tree = applied.tree;
    return applied.inverse;
  };
  try {
    const inverses = items.map((item) => {
      for (const change of item.change ? lacking(tree, item.change) : []) add({ change });
      return add(item);
    });
    const later = items
      .flatMap(({ neededBy }) => neededBy ?? [])
      .map((change) => [...lacking(tree, change), change].flatMap(({ edits }) => edits));
    return [...inverses, ...later].every((edits) => applies(tree, edits)) ? commits : undefined;
  } catch (error) {
    if (error instanceof EditConflict) return undefined;
    throw error;
  }
}

function lacking(tree: Tree, change: Change): Change[] {
  return requirementsOf(change).filter((each) => !isIn(tree, each));
}
