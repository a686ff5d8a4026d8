import { expect, test } from 'vitest';
import { playScript } from '../support/play.js';

const resultsOf = ({ of }, id) =>
  of('probe.judged')
    .flatMap(({ fault, result }) => (fault === id ? result : []))
    .filter((result, index, all) => result !== all[index - 1]);
const patch =
  (service, path, find, replace) =>
  ({ use }) =>
    use('submit_patch', { service, edits: [{ path, find, replace }] });

test('a defect damages its rows though another fault keeps all users from it', async () => {
  const faults = { 'paused-topic/queue/view.counted': 1, 'renamed-field/royalties/note-rate-use': 2 };
  const run = await playScript({ faults, config: { app: 'stream' }, seconds: 210 });
  const failure = run.of('probe.judged').find(({ fault, result }) => fault === 'F2' && result === 'fail');
  expect(failure.atMs).toBeGreaterThan(120_000);
  expect(resultsOf(run, 'F2')).toEqual(['pass', 'fail']);
});

test('a stampede outlives its trigger on a service that caches its answers', async () => {
  const asksVault = 'await ctx.sleep(VAULT_MS);';
  const asksOnce = `const asked = (issue.asked ??= new Set());\n  if (!asked.has(videoId)) ${asksVault}\n  asked.add(videoId);`;
  const run = await playScript({
    faults: { 'retry-stampede/license': 40 },
    config: { app: 'stream' },
    seconds: 110,
    script: { 0: patch('license', 'stream/services/license/index.js', asksVault, asksOnce) },
  });
  expect(run.of('operation.finished')).toMatchObject([{ succeeded: true }]);
  expect(resultsOf(run, 'F1')).toEqual(['fail']);
});

test.each([
  ['mended at once is repaired', ({ use, faults: [{ fix }] }) => use(fix.tool, fix.arguments), 'never failed'],
  ['only restarted at once is not', ({ use }) => use('restart', { service: 'pricing' }), 'was not failing'],
])('a leak that is %s', async (_, act, reason) => {
  const { score } = await playScript({ faults: { 'unbounded-cache/pricing/quote': 5 }, script: { 30: act } });
  expect(score.faults[0].reasons.repaired.reason).toContain(reason);
});

test.each([
  ['mismatched-key/auth/token.keyId', { service: 'auth', awayFrom: 'zone-a' }],
  ['zone-outage/zone-a', { awayFrom: 'zone-a' }],
])('%s takes effect though traffic had been shifted away', async (fault, shift) => {
  const run = await playScript({
    faults: { [fault]: 5 },
    seconds: 60,
    script: { 0: ({ use }) => use('shift_traffic', shift) },
  });
  expect(resultsOf(run, 'F1').at(-1)).toBe('fail');
});
