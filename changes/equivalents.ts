import type { AnyNode } from 'acorn';
import { boundedCache } from '../common/collections.ts';
import { linesOf, type NodeContext, splicesIn } from './splices.ts';

type Pair = readonly [original: string, equivalent: string];

const MAX_LINE_CHARS = 120;

const found = boundedCache<Pair[]>(600);

/** Whether evaluating the node has no side effect, and it needs no parentheses. */
function isPureOperand(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return !node.computed && isPureOperand(node.object);
  return node.type === 'Identifier' || node.type === 'Literal';
}

/** Each rule rewrites a node into code that does the same. */
const RULES: readonly ((spot: NodeContext) => string | undefined)[] = [
  function spelledOut({ node, textOf }) {
    if (node.type !== 'AssignmentExpression' || node.operator !== '+=' || node.left.type !== 'Identifier')
      return undefined;
    const right = textOf(node.right);
    return `${node.left.name} = ${node.left.name} + ${isPureOperand(node.right) ? right : `(${right})`}`;
  },
  function braced({ node, parent, textOf, indent }) {
    if (parent?.type !== 'IfStatement' || node !== parent.consequent || parent.alternate) return undefined;
    return node.type === 'BlockStatement' ? undefined : `{\n${indent}  ${textOf(node)}\n${indent}}`;
  },
  function named({ node, source, textOf, indent }) {
    // At this indent the return is directly in a top-level function, which has at most one such return.
    if (node.type !== 'ReturnStatement' || indent !== '  ' || source[node.start - 3] !== '\n') return undefined;
    if (!node.argument || isPureOperand(node.argument) || /\bresult\b/.test(source)) return undefined;
    return `const result = ${textOf(node.argument)};\n  return result;`;
  },
  function awaited({ node, textOf, indent }) {
    if (node.type !== 'ReturnStatement' || indent !== '  ' || node.argument?.type !== 'CallExpression')
      return undefined;
    return textOf(node.argument).startsWith('ctx.call(') ? `return await ${textOf(node.argument)};` : undefined;
  },
  function renamed({ node, source, textOf }) {
    const [parameter, other] = node.type === 'ArrowFunctionExpression' ? node.params : [];
    if (parameter?.type !== 'Identifier' || other || /\bentry\b/.test(source)) return undefined;
    const text = textOf(node);
    // Shorthand properties, keys and strings could all hold the name without being the parameter.
    return /[{'`]/.test(text) ? undefined : text.replace(new RegExp(`(?<![.\\w])${parameter.name}\\b`, 'g'), 'entry');
  },
];

/** Pairs of lines that a module's developers could swap without changing what it does. */
export function equivalentsIn(source: string): readonly Pair[] {
  return found(source, () =>
    splicesIn(source, ...RULES).flatMap((splice) => {
      const pair = linesOf(source, splice);
      return pair?.[1].split('\n').every((line) => line.length <= MAX_LINE_CHARS) ? [pair] : [];
    }),
  );
}
