import { refused } from './policy.ts';

export const MAX_RESULT_CHARS = 32_000;
const MAX_PROTOCOL_RESULT_CHARS = 2 ** 24;
/** The room for a reply's main list. The rest is for its other fields. */
export const LIST_CHARS = 27_000;

/** The first items that fit into a reply, and at least one. For tools that must say exactly what they left out. */
export function firstThatFit<T>(items: readonly T[], roomChars = LIST_CHARS): T[] {
  let left = roomChars;
  return items.filter((item, at) => (left -= JSON.stringify(item).length + 1) >= 0 || at === 0);
}

type Container = Record<string, unknown>;

/** A protocol's result as plain JSON data. Its client could not tell a part from the whole, so it is never cut. */
export function whole(result: unknown): { result: unknown } {
  const text = JSON.stringify({ result: result ?? null });
  if (text.length > MAX_PROTOCOL_RESULT_CHARS)
    throw refused(`the answer would be longer than ${MAX_PROTOCOL_RESULT_CHARS} characters; ask for less`);
  return JSON.parse(text) as { result: unknown };
}

/** A tool's result as plain JSON data that fits the bound: the longest list or text is halved until it does. */
export function bounded(result: unknown, maxChars = MAX_RESULT_CHARS): { result: unknown; truncated?: true } {
  const text = JSON.stringify({ result: result ?? null });
  const holder = JSON.parse(text) as { result: unknown };
  if (text.length <= maxChars) return holder;
  while (JSON.stringify(holder).length > maxChars) {
    const [longest] = partsOf(holder).sort((a, b) => b.size - a.size);
    if (!longest) return { result: null, truncated: true };
    longest.parent[longest.key] = longest.value.slice(0, longest.value.length >> 1);
  }
  return { ...holder, truncated: true };
}

interface Part {
  parent: Container;
  key: string;
  value: string | unknown[];
  size: number;
}

/** The outermost texts and lists that can be made shorter. */
function partsOf(parent: Container): Part[] {
  return Object.entries(parent).flatMap(([key, value]): Part[] => {
    if ((typeof value === 'string' || Array.isArray(value)) && value.length > 1) {
      return [{ parent, key, value, size: JSON.stringify(value).length }];
    }
    return typeof value === 'object' && value !== null ? partsOf(value as Container) : [];
  });
}
