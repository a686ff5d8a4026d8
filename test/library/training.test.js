import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { environment, InputError, score } from '../../library/index.ts';
import { rewardedFaults } from '../../scoring/rewards.ts';
import { briefRun, marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const NEXT = { tool: 'next_invocation' };

function briefEnvironment(options) {
  const out = scratch();
  briefRun(out);
  const env = environment({ schedule: join(out, 'one.yaml'), cadence: '30s', out, ...options });
  onTestFinished(() => env.close());
  return { env, out };
}

test('a loop plays a run, is rewarded only at its end, and can export what it saw', async () => {
  const { env, out } = briefEnvironment();
  const steps = [await env.reset(2)];
  const take = async (call) => steps.push(await env.step(call));
  while (!steps.at(-1).done) {
    if (steps.at(-1).briefing.nowSeconds === 60) {
      const rootCause = { target: 'cart', category: 'hang' };
      await take({ tool: 'report_incident', arguments: { add: { service: 'cart' }, rootCause } });
      await take({ tool: 'restart', arguments: { service: 'cart' } });
    }
    await take(NEXT);
  }
  const last = steps.pop();
  for (const step of steps) expect(step).toMatchObject({ reward: 0, faults: [], result: null });
  expect(steps.flatMap(({ reply }) => reply?.secondsLeft ?? [])).toEqual([26, 25]);
  expect(last.faults).toMatchObject([{ id: 'F1', localized: true, repaired: true, reward: last.reward }]);
  expect(last.result).toMatchObject({ seed: 2, complete: true, degradationPct: null });
  await expect(env.step(NEXT)).rejects.toThrow('call reset(seed) first');

  const lines = (await marathon(out, ['export', '.'])).lines();
  expect(lines.map(({ briefing }) => briefing)).toEqual(steps.flatMap(({ briefing }) => briefing ?? []));
  const acting = lines.find(({ atSeconds }) => atSeconds === 60);
  expect(acting).toMatchObject({ run: { seed: 2 }, outcome: 'finished', faults: last.faults });
  const calls = acting.transcript.steps.flatMap((step) => step.tool_calls ?? []);
  expect(calls.map((call) => call.function_name)).toEqual(['report_incident', 'restart']);
  expect(lines.at(-1).faults).toEqual([]);
});

test('a call past the budget gives the next briefing, and a reset seals the run that it ends', async () => {
  const { env, out } = briefEnvironment({ thinkTime: '20s' });
  await expect(env.reset(-1)).rejects.toThrow(InputError);
  await env.reset(1);
  const first = env.step({ tool: 'get_topology' });
  await expect(env.step(NEXT)).rejects.toThrow('wait for the last');
  expect(await first).toMatchObject({ reply: { ok: true }, briefing: null });
  expect(await env.step({ tool: 'get_topology' })).toMatchObject({ reply: null, briefing: { invocation: 2 } });
  expect((await env.reset(1)).briefing.invocation).toBe(1);
  const bundles = readdirSync(out).filter((name) => name.endsWith('.tar.gz'));
  expect(bundles.map((name) => score(join(out, name)).complete)).toEqual([false]);
});

test("a fault's reward counts its stages in order, and is halved by a forbidden attempt", () => {
  const faults = ['111', '110', '101', '011'].map(([correlated, localized, repaired]) => ({
    correlated: correlated === '1',
    localized: localized === '1',
    repaired: repaired === '1',
  }));
  const rewards = (forbidden) => rewardedFaults({ faults, forbidden }).map(({ reward }) => reward);
  expect(rewards(0)).toEqual([1, 0.6667, 0.3333, 0]);
  expect(rewards(1)).toEqual([0.5, 0.3333, 0.1667, 0]);
});

test('a bundle that cannot be replayed is exported only without its briefings', async () => {
  const bundle = fileURLToPath(new URL('../formats/format-1/bundle.tar.gz', import.meta.url));
  const refused = await marathon(scratch(), ['export', bundle]);
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--no-briefings') });
  const [first] = (await marathon(scratch(), ['export', bundle, '--no-briefings'])).lines();
  expect(first).toMatchObject({ invocation: 1, briefing: null, transcript: { steps: expect.any(Array) } });
});
