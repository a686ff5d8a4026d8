import type { Visit } from '../venues/application.ts';
import type { AnswerOf, InputOf } from './lib/context.js';

/** Helpers for writing the journeys of any application. */

export type Opener<Pages> = <Page extends keyof Pages & string>(
  visit: Visit,
  page: Page,
  input: InputOf<Pages[Page]>,
  slowAfterMs?: number,
) => Promise<AnswerOf<Pages[Page]>>;

/** Makes a function that sends requests to an entry service, typed by that service's routes. */
export function opener<Pages>(usuallySlowAfterMs?: number): Opener<Pages> {
  return (visit, page, input, slowAfterMs = usuallySlowAfterMs) => visit.request(page, input as object, slowAfterMs);
}

/** Checks that a part of an answer is exactly as expected, and returns whether it is. */
export function expect<T>(visit: Visit, what: string, actual: () => T, expected: T): boolean {
  return visit.check(what, actual, expected);
}

export function newId({ random }: Visit, kind: string): string {
  return `${kind}-${random.hex(12)}`;
}

export function twoOf<T>({ random }: Visit, choices: readonly T[]): [T, T] {
  const first = random.pick(choices);
  return [first, random.pick(choices.filter((choice) => choice !== first))];
}
