import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { EventClock } from '../../orchestrator/engine/event-clock.ts';

test('timers fire by time, then in the order set, with inputs last and every promise settled between', async () => {
  const clock = new EventClock();
  const order = [];
  await clock.run(async () => {
    const input = clock.lastAt(10).then(() => order.push('input'));
    clock.spawn(async () => {
      await clock.sleep(10);
      for (let step = 0; step < 50; step++) await Promise.resolve();
      order.push('first');
    });
    clock.after(10, () => order.push('second'));
    clock.after(5, () => order.push('early'));
    clock.after(7, () => order.push('cancelled')).cancel();
    await input;
  });
  expect(order).toEqual(['early', 'first', 'second', 'input']);
  expect(clock.now()).toBe(10);
});

test('timers that were set with very different delays keep their order, and get their argument', async () => {
  const clock = new EventClock();
  const order = [];
  await clock.run(async () => {
    const input = clock.lastAt(60_000).then(() => order.push('input'));
    for (const delayMs of [60_000, 5000, 50]) {
      await clock.sleep(60_000 - delayMs - clock.now());
      clock.after(delayMs, (argument) => order.push(argument), delayMs);
    }
    await input;
  });
  expect(order).toEqual([60_000, 5000, 50, 'input']);
});

test('the world stands still during outside work', async () => {
  const clock = new EventClock();
  const times = await clock.run(async () => {
    const sleeping = clock.sleep(3_600_000);
    await clock.outside(() => setImmediate());
    const afterWork = clock.now();
    await sleeping;
    return [afterWork, clock.now()];
  });
  expect(times).toEqual([0, 3_600_000]);
});

test('a paced clock never runs ahead of the wall clock', async () => {
  const clock = new EventClock({ paced: true });
  const before = performance.now();
  await clock.run(() => clock.sleep(40));
  expect(performance.now() - before).toBeGreaterThanOrEqual(40);
  expect(clock.now()).toBe(40);
});

test('a task that throws fails the run', async () => {
  const clock = new EventClock();
  const run = clock.run(async () => {
    clock.spawn(() => Promise.reject(new Error('lost')));
    await clock.sleep(10);
  });
  await expect(run).rejects.toThrow('lost');
});
