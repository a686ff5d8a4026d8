import type { AnyNode, Program } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { parseModule } from '../venues/runtime/compile.ts';

/** Replacement text for one node of a module's syntax tree. */
export interface Splice {
  node: AnyNode;
  text: string;
}

/** A node, with what a rule needs to know of its surroundings. */
export interface NodeContext {
  node: AnyNode;
  parent: AnyNode | undefined;
  /** From the module down to the node itself. */
  ancestors: readonly AnyNode[];
  /** The whole module. */
  source: string;
  textOf(this: void, node: AnyNode): string;
  /** The white space at the start of the node's first line. */
  indent: string;
}

/** A module's syntax tree. A pack's defect may leave it with none, which is for the linter to report. */
export function treeOf(source: string): Program | undefined {
  try {
    return parseModule(source);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Applies rules to every node in a module, and collects the replacements that they give, rule by rule. */
export function splicesIn(source: string, ...rules: ((spot: NodeContext) => string | undefined)[]): Splice[] {
  const found = rules.map((rule) => ({ rule, splices: [] as Splice[] }));
  const textOf = ({ start, end }: AnyNode): string => source.slice(start, end);
  const program = treeOf(source);
  if (!program) return [];
  fullAncestor(program, (node, _state, ancestors) => {
    const [indent = ''] = /^ */.exec(source.slice(source.lastIndexOf('\n', node.start) + 1, node.start)) ?? [];
    const spot = { node, parent: ancestors.at(-2), ancestors, source, textOf, indent };
    for (const { rule, splices } of found) {
      const text = rule(spot);
      if (text !== undefined && text !== textOf(node)) splices.push({ node, text });
    }
  });
  return found.flatMap(({ splices }) => splices);
}

/** The whole lines that a splice touches, in their old and new form. Undefined unless the old lines are unique. */
export function linesOf(source: string, { node, text }: Splice): [before: string, after: string] | undefined {
  const from = source.lastIndexOf('\n', node.start) + 1;
  const to = source.indexOf('\n', node.end) + 1 || source.length;
  const before = source.slice(from, to);
  if (source.indexOf(before) !== source.lastIndexOf(before)) return undefined;
  return [before, source.slice(from, node.start) + text + source.slice(node.end, to)];
}
