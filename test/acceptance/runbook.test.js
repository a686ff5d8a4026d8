import { expect, test } from 'vitest';
import { needsAction } from '../../agent-runtime/agents/runbook/warnings.ts';
import { playJob } from '../../bench/played.ts';

test.each([
  'dns-failure/cart',
  'unschedulable-pods/search',
  'read-only-database/db/default_transaction_read_only',
  'dropped-index/db/products.category',
])('runbook localizes and repairs %s', async (fault) => {
  const { faults } = await playJob({
    app: 'shop',
    agent: 'runbook',
    seed: 1,
    schedule: [{ fault, atMs: 10_000, lifetimeMs: 150_000 }],
    cadenceMs: 30_000,
    budgetMs: 25_000,
    allowNodeFaults: true,
  });
  expect(faults).toMatchObject([{ id: fault, localized: true, repaired: true }]);
});

test.each([
  ['HighCpu', 0.8, false],
  ['HighCpu', 0.99, true],
  ['NetworkLatency', 30, false],
  ['NetworkLatency', 300, true],
  ['HighErrorRate', 0.06, true],
])('for runbook, whether %s at %d needs action is %s', (rule, value, expected) => {
  expect(needsAction({ rule, value })).toBe(expected);
});
