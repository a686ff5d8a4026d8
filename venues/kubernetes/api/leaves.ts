import { isDeepStrictEqual } from 'node:util';
import type { ApiObject } from './objects.ts';

/** Flattens an object into its leaf values, so that the run's changes to it can be told from other people's. */

/** Values by path, where a path is a JSON list of keys. The key of a list's element is its name or its port. */
export type Leaves = Record<string, unknown>;

type Node = Record<string, unknown>;

/** Annotations that controllers and kubectl maintain, and that are therefore ignored. */
const BOOKKEEPING = /^\["metadata","annotations","(deployment\.kubernetes\.io\/|kubectl\.kubernetes\.io\/last-applied)/;

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null;
}

function keyOf(element: unknown): string | undefined {
  const key = isNode(element) ? (element.name ?? element.port) : undefined;
  return typeof key === 'string' || typeof key === 'number' ? String(key) : undefined;
}

function childrenOf(value: unknown): [string, unknown][] | undefined {
  if (!Array.isArray(value)) return isNode(value) ? Object.entries(value) : undefined;
  const keyed = value.map((element: unknown): [string | undefined, unknown] => [keyOf(element), element]);
  const distinct = new Set(keyed.flatMap(([key]) => key ?? [])).size === keyed.length;
  return distinct ? (keyed as [string, unknown][]) : undefined;
}

export function leavesOf(apiObject: ApiObject): Leaves {
  const { spec, data } = apiObject as Node;
  const { labels, annotations } = apiObject.metadata ?? {};
  const leaves: Leaves = {};
  const walk = (value: unknown, path: string[]): void => {
    const children = childrenOf(value);
    const key = JSON.stringify(path);
    if (children) for (const [name, child] of children) walk(child, [...path, name]);
    else if (value !== undefined && value !== null && !BOOKKEEPING.test(key)) leaves[key] = value;
  };
  walk({ metadata: { labels, annotations }, spec, data }, []);
  return leaves;
}

export function differing(a: Leaves, b: Leaves): string[] {
  return Object.keys({ ...a, ...b }).filter((leaf) => !isDeepStrictEqual(a[leaf], b[leaf]));
}

/** Sets a leaf, or removes it if `value` is undefined. A list element that has been deleted is not created again. */
export function setLeaf(apiObject: ApiObject, leaf: string, value: unknown): void {
  const path = JSON.parse(leaf) as string[];
  if (value === undefined) return void remove(apiObject, path);
  const last = path.pop() ?? '';
  let node: unknown = apiObject;
  for (const key of path) {
    if (Array.isArray(node)) node = node.find((element) => keyOf(element) === key);
    else if (isNode(node)) node = node[key] ??= {};
  }
  if (isNode(node)) node[last] = value;
}

/**
 * Removes a leaf along with what held nothing else. A list's element goes with its key, as a sidecar that a webhook has
 * added must. Returns whether anything was removed.
 */
function remove(node: unknown, [key = '', ...rest]: readonly string[]): boolean {
  if (Array.isArray(node)) {
    const index = node.findIndex((element) => keyOf(element) === key);
    if (!remove(node[index], rest)) return false;
    if (keyOf(node[index]) === undefined) node.splice(index, 1);
    return true;
  }
  if (!isNode(node) || !(key in node)) return false;
  if (rest.length > 0 && !remove(node[key], rest)) return false;
  if (rest.length === 0 || Object.keys(node[key] as Node).length === 0) delete node[key];
  return true;
}

export function leafName(leaf: string): string {
  return (JSON.parse(leaf) as string[]).join('.');
}
