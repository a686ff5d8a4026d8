import type { Program } from 'acorn';
import { analyze, type Variable } from 'eslint-scope';
import { namesDeclaredBy } from '../venues/runtime/compile.ts';
import { treeOf } from './splices.ts';

/**
 * A quick check of a module's names, for code that the harness wrote. Each of its changes has passed ESLint alone, and what
 * a merge of them can still break is a name: one that is gone, declared twice or no longer used.
 */

const GLOBALS = new Set(
  'Array BigInt Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RangeError RegExp Set String Symbol TypeError Uint8Array WeakMap WeakSet decodeURIComponent encodeURIComponent parseFloat parseInt undefined'.split(
    ' ',
  ),
);

/** False if a name may be wrong. It is for ESLint to say whether it is, and how. */
export function namesLookRight(text: string): boolean {
  const program = treeOf(text);
  if (!program) return false;
  const { scopes, globalScope } = analyze(program as Parameters<typeof analyze>[0], {
    ecmaVersion: 2022,
    sourceType: 'module',
  });
  const exported = exportsOf(program);
  return (
    (globalScope?.through ?? []).every(({ identifier }) => GLOBALS.has(identifier.name)) &&
    scopes.every(({ type, variables }) =>
      variables.every(
        (variable) =>
          variable.defs.length === 0 ||
          (isAssignedAsDeclared(variable) && (isUsed(variable) || (type === 'module' && exported.has(variable.name)))),
      ),
    )
  );
}

function exportsOf({ body }: Program): Set<string> {
  return new Set(body.flatMap((node) => (node.type === 'ExportNamedDeclaration' ? namesDeclaredBy(node) : [])));
}

/** A `let` must be assigned again, a parameter may be, and nothing else may. */
function isAssignedAsDeclared({ defs: [definition, another], references }: Variable): boolean {
  if (another) return false;
  if (definition?.type === 'Parameter') return true;
  const kind = definition?.type === 'Variable' ? definition.parent.kind : undefined;
  const reassigned = references.some((reference) => reference.isWrite() && !reference.init);
  return kind !== 'var' && reassigned === (kind === 'let');
}

/** A parameter that only holds the place before another counts as used. */
function isUsed({ defs: [definition], references }: Variable): boolean {
  if (references.some((reference) => reference.isReadOnly())) return true;
  return definition?.type === 'Parameter' && definition.node.params.slice(0, -1).includes(definition.name);
}
