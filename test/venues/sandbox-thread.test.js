import { expect, test } from 'vitest';
import { openInThread } from '../../venues/runtime/thread/client.ts';

const LONG_MS = 600_000;
/** It answers with the number of its commands so far. The step count cannot see the work that `stall` does. */
const COUNTER = `(() => {
  let count = 0;
  return (command) => {
    if (command === 'stall') for (const text = 'a'.repeat(4e6); ; ) text.indexOf('ab');
    return String(command.includes('flush') ? count : ++count);
  };
})()`;

test('a kill ends one entry, and the isolates beside it keep their state', async () => {
  const [stalling, other] = [await openInThread(COUNTER), await openInThread(COUNTER)];
  expect(other.enter('count', LONG_MS)).toBe('1');
  expect(stalling.enter('stall', 200)).toBeUndefined();
  expect(other.enter('count', LONG_MS)).toBe('2');
  expect((await openInThread(COUNTER)).enter('count', LONG_MS)).toBe('1');
});

test('each of many entries gets its own answer, whatever their limits', async () => {
  const isolate = await openInThread(COUNTER);
  const counts = Array.from({ length: 300 }, (_, index) => String(index + 1));
  expect(counts.map((_, index) => isolate.enter('count', LONG_MS + Math.floor(index / 50)))).toEqual(counts);
});

test('a closed isolate is freed when the next one is opened', async () => {
  const isolate = await openInThread(COUNTER);
  isolate.close();
  await openInThread(COUNTER);
  expect(isolate.enter('count', LONG_MS)).toEqual({ kind: 'crashed', message: 'the isolate is closed' });
});
