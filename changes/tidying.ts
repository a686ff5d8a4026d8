import { type App, serviceFolder } from '../apps/app.ts';
import { declarationAround } from './declarations.ts';
import type { Edit, Tree } from './edits.ts';
import { equivalentsIn } from './equivalents.ts';
import { codeOf } from './layout.ts';

/**
 * Small rewrites that a developer makes in passing, in the commit of a real change. Without them, a stray hunk would mark
 * a listed defect, and any difference between two shipments of one change would mark a twin.
 */
export function tidyingsIn(app: App, tree: Tree, service: string): Edit[] {
  const written = (app.rewrites ?? []).flatMap(([file, find, replace]) => {
    const path = serviceFolder(app, service) + file.slice(service.length + 1);
    return file.startsWith(`${service}/`) && isAsKnownGood(app, tree, path, find) ? { path, find, replace } : [];
  });
  const derived = Object.entries(codeOf(app, tree, service)).flatMap(([path, text]) =>
    equivalentsIn(text).map(([find, replace]) => ({ path, find, replace })),
  );
  return [...written, ...derived].map((edit) => ({ kind: 'text', ...edit }));
}

/** A listed rewrite is known to be right only in the function for which it was written. */
function isAsKnownGood(app: App, tree: Tree, path: string, piece: string): boolean {
  const knownGood = app.files[path] ?? '';
  const around = declarationAround(knownGood, piece);
  return around !== undefined && (tree[path] ?? '').includes(knownGood.slice(around.start, around.end));
}
