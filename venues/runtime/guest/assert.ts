import type { Exports } from '../protocol.ts';

/** The part of `node:assert/strict` that the applications' unit tests use. */
export function assertModule(): Exports {
  const show = (value: unknown): string =>
    typeof value === 'number' || value === undefined ? String(value) : JSON.stringify(value);
  const fail = (message: string): never => {
    throw Object.assign(new Error(message), { name: 'AssertionError' });
  };
  const same = (a: unknown, b: unknown): boolean => {
    if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b);
    const entries = Object.entries(a);
    return (
      Object.getPrototypeOf(a) === Object.getPrototypeOf(b) &&
      entries.length === Object.keys(b).length &&
      entries.every(([key, value]) => key in b && same(value, Reflect.get(b, key)))
    );
  };
  const expecting = (holds: (a: unknown, b: unknown) => boolean) => (actual: unknown, expected: unknown) => {
    if (!holds(actual, expected)) fail(`expected ${show(expected)}, got ${show(actual)}`);
  };
  const assert = {
    ok: (value: unknown) => (value ? undefined : fail(`expected a truthy value, got ${show(value)}`)),
    equal: expecting(Object.is),
    deepEqual: expecting(same),
    async rejects(promise: Promise<unknown>, expected: Record<string, unknown>) {
      const error = await promise.then(
        (value) => fail(`expected a rejection, got ${show(value)}`),
        (reason: unknown) => Object(reason) as Record<string, unknown>,
      );
      for (const [key, value] of Object.entries(expected)) {
        if (!same(error[key], value)) fail(`expected ${key} ${show(value)}, got ${show(error[key] ?? error.message)}`);
      }
    },
  };
  return { ...assert, default: assert };
}
