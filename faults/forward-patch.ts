import { applyPatch, structuredPatch } from 'diff';
import { applies, applyEdits, type Edit, editBetween, editsBetween, type Tree } from '../changes/edits.ts';
import { isIn } from '../changes/library.ts';
import { unique } from '../common/collections.ts';
import type { FlawedChange } from './code-defect.ts';
import type { ToolCall } from './fault.ts';

function mendingOf({ after, sound }: FlawedChange): Edit[] {
  return editsBetween(after, sound.after);
}

/** Whether the lines of a twin's bug are in the tree as they were shipped. */
export function hasBug(tree: Tree, twin: FlawedChange): boolean {
  return isIn(tree, twin) && applies(tree, mendingOf(twin));
}

/** The call that turns a twin into its sound change. Throws an `EditConflict` if the tree does not have the bug. */
export function forwardPatch(tree: Tree, twin: FlawedChange): ToolCall {
  const mending = mendingOf(twin);
  const mended = applyEdits(tree, mending).tree;
  const edits = unique(mending.map(({ path }) => path))
    .flatMap((path) => hunksAsEdits(path, tree[path], mended[path]))
    .map((edit) =>
      edit.kind === 'text'
        ? { path: edit.path, find: edit.find, replace: edit.replace }
        : { path: edit.path, content: mended[edit.path] ?? null },
    );
  return { tool: 'submit_patch', arguments: { service: twin.service, edits } };
}

/** One edit for each hunk, so that later commits may change the lines in between. */
function hunksAsEdits(path: string, before: string | undefined, after: string | undefined): Edit[] {
  if (before === undefined || after === undefined) return [editBetween(path, before, after)];
  const patch = structuredPatch(path, path, before, after, undefined, undefined, { context: 1 });
  const versions = patch.hunks.map(
    (_, index) => applyPatch(before, { ...patch, hunks: patch.hunks.slice(0, index + 1) }) || after,
  );
  return versions.map((version, index) => editBetween(path, versions[index - 1] ?? before, version));
}
