import { expect, test } from 'vitest';
import { groupBy } from '../../common/collections.ts';
import { EPISODES } from '../../orchestrator/engine/modes/episode-tasks.ts';
import { suiteOf } from '../../scoring/tasks/suite.ts';
import { playTask } from '../support/play-task.js';

const BAD_IMAGE = { mode: 'episode', id: 'E02' };
const WEDGED_CART = { mode: 'episode', id: 'E01' };

test('the suite has 11 easy, 16 medium and 13 hard episodes, each level over all five parts', () => {
  const levels = [...groupBy(EPISODES, ({ difficulty }) => difficulty)];
  expect(levels.map(([name, own]) => [name, own.length, new Set(own.map(({ part }) => part)).size])).toEqual([
    ['easy', 11, 5],
    ['medium', 16, 5],
    ['hard', 13, 5],
  ]);
});

test("three reads, a wrong restart, the fix and a resolution earn SRE-Zero's 0.675, and no reply gives a verdict", async () => {
  const { result, seen } = await playTask(BAD_IMAGE, async ({ call, faults: [{ fix, rootCause }] }) => {
    await call('write_file', { path: 'notes.md', content: 'This is free.' });
    await call('get_traces', { failed: true });
    await call('list_changes');
    await call('get_config', { service: 'search' });
    await call('restart', { service: 'storefront' });
    await call(fix.tool, fix.arguments);
    await call('resolve', { rootCause, fix: { action: 'rollback', target: 'search' } });
  });
  expect(result).toMatchObject({ reward: 0.675, ending: 'resolved', steps: 6, fixNamed: true, decoyFixes: 1 });
  expect(seen.slice(1).map(({ stepsLeft }) => stepsLeft)).toEqual([8, 7, 6, 5, 4, 3, 0]);
  expect(seen.at(-1).result).toEqual({ recorded: true });
  expect(JSON.stringify(seen)).not.toMatch(/E02|bad-image|easy/);
});

test('a fix that does not make the system recover is a resolution too early', async () => {
  const { result, seen, notes } = await playTask(BAD_IMAGE, async ({ call, faults: [{ rootCause }] }) => {
    await call('get_config', { service: 'cart' });
    await call('restart', { service: 'search' });
    await call('resolve', { rootCause });
  });
  expect(notes.join()).not.toContain('did not call resolve');
  expect(result).toMatchObject({ ending: 'resolved too early', premature: true, rootCause: true, coverage: 0 });
  expect(seen.at(-1).result).toEqual({ recorded: true });
});

test('a recovery with the wrong cause is resolved wrongly', async () => {
  const { result } = await playTask(WEDGED_CART, async ({ call }) => {
    await call('restart', { service: 'cart' });
    await call('resolve', { rootCause: { target: 'cart', category: 'cpu' } });
  });
  expect(result).toMatchObject({ ending: 'resolved wrongly', success: false, fixCarriedOut: true, reward: 0.05 });
});

test('the step budget ends an episode, and repeats and invalid calls are counted', async () => {
  const { result, seen } = await playTask({ ...WEDGED_CART, steps: 6 }, async ({ call }) => {
    for (const tool of ['nonsense', 'nonsense', 'get_topology', 'get_topology']) await call(tool);
    await call('wait', { seconds: 1 });
    for (;;) await call('get_topology');
  });
  expect(seen).toHaveLength(7);
  expect(result).toMatchObject({
    ending: 'out of steps',
    invalidActions: 2,
    repeatedInvalidActions: 1,
    uselessRepeats: 1,
    error: false,
  });
});

test.each([
  ['crashes', () => Promise.reject(new Error('broken'))],
  ['does nothing', async () => undefined],
  ['makes only invalid calls', ({ call }) => call('nonsense')],
])('an agent that only %s gets no marks', async (_, act) => {
  const { result } = await playTask(WEDGED_CART, act);
  expect(suiteOf('episode', [result])).toMatchObject({ marks: 0, invalidActions: 1 });
});
