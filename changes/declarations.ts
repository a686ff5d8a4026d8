import { boundedCache, unique } from '../common/collections.ts';
import { namesDeclaredBy } from '../venues/runtime/compile.ts';
import type { Tree } from './edits.ts';
import { isCode } from './layout.ts';
import { treeOf } from './splices.ts';

/** A top-level function or variable, from the comment above it to its end. */
export interface Declaration {
  name: string;
  start: number;
  end: number;
}

const parsed = boundedCache<Declaration[]>(600);

function declarationsIn(text: string): Declaration[] {
  return parsed(text, () => parseDeclarations(text));
}

function parseDeclarations(text: string): Declaration[] {
  let previousEnd = 0;
  return (treeOf(text)?.body ?? []).flatMap((node) => {
    const start = previousEnd;
    previousEnd = node.end;
    return namesDeclaredBy(node)
      .slice(0, 1)
      .map((name) => ({ name, start, end: node.end }));
  });
}

/** The declaration in which a piece of the text starts. */
export function declarationAround(text: string, piece: string): Declaration | undefined {
  const offset = text.indexOf(piece);
  return offset === -1 ? undefined : declarationsIn(text).find(({ end }) => offset < end);
}

/** The declarations that differ between two trees, tests aside. Each is named `path#name`. */
export function editedFunctions(before: Tree, after: Tree): string[] {
  return editedIn(unique([...Object.keys(before), ...Object.keys(after)]), before, after);
}

/** Whether `editedFunctions` would give one of these. It parses only the files that they are in. */
export function editsAny({ before, after }: { before: Tree; after: Tree }, functions: readonly string[]): boolean {
  const paths = unique(functions.map((name) => name.slice(0, name.lastIndexOf('#'))));
  return editedIn(paths, before, after).some((name) => functions.includes(name));
}

function editedIn(paths: readonly string[], before: Tree, after: Tree): string[] {
  return paths
    .filter((path) => isCode(path) && before[path] !== after[path])
    .flatMap((path) => {
      const [was, now] = [textsByName(before[path] ?? ''), textsByName(after[path] ?? '')];
      const edited = unique([...was.keys(), ...now.keys()]).filter((name) => was.get(name) !== now.get(name));
      return edited.map((name) => `${path}#${name}`);
    });
}

function textsByName(text: string): Map<string, string> {
  return new Map(declarationsIn(text).map(({ name, start, end }) => [name, text.slice(start, end).trim()]));
}
