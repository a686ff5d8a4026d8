import { expect, test } from 'vitest';
import { boundedCache, boundedPairCache } from '../../common/collections.ts';

test('a full cache forgets the key that was used longest ago', () => {
  const cache = boundedCache(2);
  const made = [];
  for (const key of 'abacab') cache(key, () => made.push(key));
  expect(made.join('')).toBe('abcb');
});

test('a cache by two keys tells apart pairs that would be joined alike', () => {
  const cache = boundedPairCache(2, 2);
  expect([cache('a', 'bc', () => 1), cache('ab', 'c', () => 2), cache('a', 'bc', () => 3)]).toEqual([1, 2, 1]);
});
