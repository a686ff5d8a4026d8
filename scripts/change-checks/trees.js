import { applies, applyEdits } from '../../dist/changes/edits.js';
import { settingEdits } from '../../dist/changes/layout.js';
import { isIn, requirementsOf } from '../../dist/changes/library.js';

export function nameOf({ service, slug, mechanism }) {
  return `${service}/${slug}${mechanism ? `.${mechanism}` : ''}`;
}

/** The tree with a change and what it requires, or undefined if they conflict with it. */
export function withChange(tree, change) {
  const edits = [...requirementsOf(change), change].flatMap((each) => (isIn(tree, each) ? [] : each.edits));
  return applies(tree, edits) ? applyEdits(tree, edits).tree : undefined;
}

/** The tree with as many of the changes as merge, tried in order, and the changes that did. */
export function withMergeable(start, changes) {
  let tree = start;
  const merged = changes.filter((change) => {
    const next = withChange(tree, change);
    tree = next ?? tree;
    return next !== undefined;
  });
  return { tree, merged };
}

export function withFlagsOn(app, tree, changes) {
  const edits = changes
    .flatMap((change) => [...requirementsOf(change), change])
    .flatMap(({ service, flags }) => flags.flatMap((flag) => settingEdits(app, tree, service, flag, true)));
  return applyEdits(tree, edits).tree;
}
