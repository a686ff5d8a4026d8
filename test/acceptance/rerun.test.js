import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { AGENTS } from '../../agent-runtime/agents/index.ts';
import { READ_ONLY_TOOLS } from '../../agent-runtime/tools/read-only.ts';
import { eventsOf } from '../../bundles/evidence.ts';
import { readBundle } from '../../bundles/read.ts';
import { sealBundle } from '../../bundles/seal.ts';
import { verifyBundle } from '../../bundles/verify.ts';
import { resolveRerun } from '../../config/rerun-options.ts';
import { gate, listTools, RunSuspended, rerun, resume, score } from '../../library/index.ts';
import { replay } from '../../orchestrator/runs/replay.ts';
import { runRerun } from '../../orchestrator/runs/rerun.ts';
import { backgroundRun, marathon } from '../support/cli.js';
import { KEY, modelServer } from '../support/model-server.js';
import { runAgent } from '../support/run-agent.js';
import { thinned } from '../support/sample.js';
import { scratch } from '../support/scratch.js';

const DIARIST = fileURLToPath(new URL('../support/diarist.js', import.meta.url));
const folder = scratch();
const out = join(folder, 'reruns');

/** A run of one fault, which comes during the third invocation's time slot. */
function oneFault({ noise = true, ...flags }, options) {
  const schedule = join(scratch(), 'one.yaml');
  writeFileSync(schedule, `noise: ${noise}\nfaults: [{ fault: wedged-pod/cart, at: 70s, lifetime: 2m }]`);
  return runAgent({ schedule, cadence: '30s', thinkTime: '1s', ...flags }, options);
}

/** A deterministic agent that takes over from itself does all that it did. */
function expectSameEvidence(parent, { bundle }) {
  const events = readBundle(bundle).events.slice(0, -1);
  expect(events.length).toBeLessThan(parent.events.length - 1);
  expect(events).toEqual(parent.events.slice(0, events.length));
}

describe('with the same agent, on a short run', () => {
  let parent;
  beforeAll(async () => {
    parent = await runAgent({ agent: 'runbook', schedule: 'short', cadence: '120s' });
  });

  test.each(thinned([1, 2, 3, 4, 5], 3))('F%i gets the same verdict for the same reasons', async (number) => {
    expect(parent.result.faults).toHaveLength(5);
    const result = await rerun(parent.result.bundle, { fault: `F${number}`, out });
    expect(result.faults).toEqual([parent.result.faults[number - 1]]);
    expect(result.rerun.faults[0].after).toEqual(result.rerun.faults[0].before);
    expectSameEvidence(parent.bundle, result);
  });
});

describe('after random has lost a fault', () => {
  let parent;
  beforeAll(async () => {
    parent = await oneFault({ agent: 'random', noise: false });
  });

  /** A copy of the parent, sealed again with some change. */
  function altered({ config, worldVersion, change = () => undefined }) {
    const members = new Map(verifyBundle(parent.result.bundle).members);
    members.delete('manifest.json');
    change(members);
    const path = join(scratch(), 'altered.tar.gz');
    sealBundle(path, { ...parent.bundle.manifest.config, ...config }, members, worldVersion);
    return path;
  }
  const replacing =
    (from, to, name = 'events.jsonl') =>
    (members) =>
      members.set(name, Buffer.from(String(members.get(name)).replace(from, to)));

  test('oracle wins it, in a bundle that names its parent and replays', async () => {
    const args = ['rerun', parent.result.bundle, '--fault', 'f1', '--agent', 'oracle'];
    const { code, stdout } = await marathon(folder, args);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/F1 wedged-pod on cart: won \(before: lost at \w+\)/)]);

    const bundle = readBundle(join(folder, 'runs/reruns/rerun-F1-shop-oracle-seed1.tar.gz'));
    expect(bundle.manifest.config.rerun).toMatchObject({
      parent: { name: basename(parent.result.bundle), evidenceSha256: parent.result.evidenceSha256, agent: 'random' },
      handOverMs: 60_000,
      firstInvocation: 3,
    });
    expect([bundle.baseline, bundle.agent.resumptions]).toEqual([undefined, undefined]);
    expect(await replay(bundle)).toMatchObject({ confirmed: true });
    await expect(rerun(bundle.path, { fault: 'F1' })).rejects.toThrow('It is a rerun itself');
  });

  test('a second attempt of the gate can win what the first lost', async () => {
    const mustPass = join(scratch(), 'must-pass.yaml');
    writeFileSync(mustPass, JSON.stringify({ runs: [{ bundle: parent.result.bundle, faults: ['F1'] }] }));
    let attempt = 0;
    const agent = {
      async invoke({ invocation, alerts }, tools) {
        if (invocation === 3) attempt++;
        if (attempt < 2 || !alerts.some(({ service }) => service === 'cart')) return;
        const rootCause = { target: 'cart', category: 'hang' };
        const first = !(await tools.call('read_file', { path: 'restarted' })).ok;
        await tools.call('report_incident', { incident: 'I', alerts: alerts.map(({ id }) => id), rootCause });
        if (first) await tools.call('restart', { service: 'cart' });
        await tools.call('write_file', { path: 'restarted', content: '' });
      },
    };
    expect(await gate([], { mustPass, agent, attempts: 3, thinkTime: '1s', out })).toMatchObject({
      answer: 'go',
      mustPass: [{ reason: 'won' }],
    });
    expect(attempt).toBe(2);
  });

  test('no model is asked about the past, whose cost does not count', async () => {
    const usage = ',"usage":{"costUsd":50,"tokens":9}}';
    const change = (members) => {
      replacing(/(?<="type":"invocation.ended")}/g, usage)(members);
      replacing(/(?<="outcome":"finished")}/g, usage, 'inputs.jsonl')(members);
    };
    const costly = altered({ change });
    expect(score(costly).costUsd).toBeGreaterThan(100);
    const { baseUrl, requests, checks } = await modelServer(() => ({ text: 'All is well.' }));
    vi.stubEnv('OPENAI_API_KEY', KEY);
    onTestFinished(() => vi.unstubAllEnvs());
    const prices = join(scratch(), 'prices.yaml');
    writeFileSync(prices, 'prices: [{ model: fake, input: 1000, output: 0 }]');
    const model = { agent: 'plain', model: 'openai/fake', baseUrl, prices, maxCost: 40 };
    const result = await rerun(costly, { from: '3m', ...model, out });
    expect(result.rerun.faults[0].after).not.toBeNull();
    expect(requests.length).toBeGreaterThan(0);
    expect([result.invocations, result.costUsd]).toEqual([requests.length, requests.length + checks.length]);
  });

  test('a person who takes over gets the incidents that were open', async () => {
    const args = ['rerun', parent.result.bundle, '--from', '3m', '--agent', 'external', '--think-time', '1s'];
    const token = 'a-token-for-this-test';
    const run = backgroundRun(folder, [...args, '--gateway-token', token]);
    const [url] = await run.until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(run.stderr ?? ''));
    const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: '{}' };
    const next = async () => (await (await fetch(`${url}/tools/next_invocation`, request)).json()).result;
    expect(await next()).toMatchObject({
      invocation: 7,
      nowSeconds: 180,
      incidents: expect.arrayContaining([expect.anything()]),
    });
    while (await next());
    const ended = await run.ended;
    expect([ended.code, ended.json().agent, ended.json().rerun.handOverSeconds]).toEqual([0, 'external', 180]);
  });

  test('an agent that always crashes is stopped, and gets no verdict', async () => {
    const notes = [];
    const agent = { invoke: () => Promise.reject(new Error('no such module')) };
    const result = await rerun(parent.result.bundle, { from: '10s', agent, out, onNote: (note) => notes.push(note) });
    expect(notes).toEqual([2, 3, 4].map((invocation) => `Invocation ${invocation} crashed: no such module`));
    expect(result.rerun.faults).toMatchObject([{ id: 'F1', after: null }]);
  });

  test.each([
    [{}, 'say what to rerun'],
    [{ fault: 'F2' }, 'has no fault F2; its faults are F1 to F1'],
    [{ from: '4m' }, 'the deadline of its last fault is at 0:03:10, and the hand-over would be at 0:04:00'],
    [{ fault: 'F1', seed: 2 }, '--seed is not a field here'],
    [{ fault: 'F1', thinkTime: '1m' }, 'leaves no time for one call'],
    [{ fault: 'F1', command: ['node', 'none.js'] }, 'was not found'],
    [{ fault: 'F1' }, 'in world 1', { worldVersion: 1 }],
    [{ fault: 'F1' }, 'on a real cluster', { change: replacing('"embedded"', '"kubernetes"') }],
    [{ fault: 'F1' }, 'never taken from a bundle', { config: { agent: 'command', command: ['true'] } }],
    [
      { fault: 'F1' },
      'no history of its workspace',
      { change: (members) => members.delete('workspace-history.jsonl') },
    ],
    [
      { fault: 'F1' },
      /does not repeat event \d of altered/,
      { change: replacing('"alertCursor":0', '"alertCursor":7') },
    ],
    [{ fault: 'F1' }, 'the run stopped at 0:00:', { change: replacing(/(?<=\n)[^\n]*"atMs":[4-9]\d{4}\b.*/s, '') }],
  ])('%j is refused with "%s", and leaves nothing', async (options, message, alteration) => {
    const empty = scratch();
    const bundle = alteration ? altered(alteration) : parent.result.bundle;
    await expect(rerun(bundle, { ...options, out: empty })).rejects.toThrow(message);
    expect(readdirSync(empty)).toEqual([]);
  });
});

test('a program gets the files that it had written by the hand-over, also after a crash', async () => {
  // The sandbox hides the repository's tests.
  const script = join(scratch(), 'diarist.mjs');
  copyFileSync(DIARIST, script);
  const command = [process.execPath, script];
  const parent = await oneFault({ command });
  const {
    parent: recorded,
    spec,
    ...launch
  } = resolveRerun(parent.result.bundle, undefined, { from: '2m', command, out });
  const stop = new AbortController();
  const onEvent = ({ type, invocation }) => type === 'tool.called' && invocation === 6 && stop.abort('a crash');
  const suspended = await runRerun(recorded, spec, { ...launch, onEvent, suspend: stop.signal }).catch(
    (error) => error,
  );
  expect(suspended).toBeInstanceOf(RunSuspended);
  const result = await resume(suspended.path);
  expectSameEvidence(parent.bundle, result);
  expect(result).toMatchObject({ resumptions: [{ interruptedInvocation: 6 }], rerun: { handOverSeconds: 120 } });

  const ending = new AbortController();
  let files;
  const agent = { invoke: async (_, tools) => ((files = await tools.call('list_files', {})), ending.abort()) };
  await rerun(parent.result.bundle, { from: '30s', emptyWorkspace: true, agent, signal: ending.signal, out });
  expect(files.result.files).toEqual([]);
});

test('reads that a rerun skips change nothing, and replay gives the very briefing', async () => {
  const service = 'cart';
  const stdin = new Map();
  const reads = {
    get_config: { service },
    get_logs: { service, group: true },
    get_traces: { service },
    query_metrics: { service, metric: 'requests' },
    read_source: { service, path: 'index.js' },
    search_source: { text: 'cart' },
  };
  const listed = listTools().flatMap(({ name }) => (READ_ONLY_TOOLS.has(name) ? name : []));
  const agent = {
    async invoke(briefing, tools) {
      stdin.set(briefing.invocation, `${JSON.stringify(briefing)}\n`);
      const change = (await tools.call('list_changes', {})).result.deploys[0]?.commits[0].change;
      for (const tool of listed) await tools.call(tool, tool === 'show_change' ? { change } : (reads[tool] ?? {}));
      await tools.call('send_request', { service, route: 'none' });
      await AGENTS.get('random').make({ seed: 1 }).invoke(briefing, tools);
      // The invocation then ends at the very time of the hand-over.
      await tools.call('wait', { seconds: 60 });
    },
  };
  const parent = await oneFault({ budget: '30s' }, { agent });
  const briefed = stdin.get(5);
  const skipped = eventsOf(parent.bundle.events, 'tool.called').filter(
    ({ status, invocation }) => status === 'ok' && invocation < 6,
  );
  expect(skipped.map(({ tool }) => tool)).toEqual(expect.arrayContaining(listed));
  expectSameEvidence(parent.bundle, await rerun(parent.result.bundle, { from: '150s', agent, out }));

  expect(JSON.parse(briefed).incidents).not.toEqual([]);
  expect((await marathon(folder, ['replay', parent.result.bundle, '--briefing', '5'])).stdout).toBe(briefed);
  expect(await marathon(folder, ['replay', parent.result.bundle, '--briefing', '99'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has no invocation 99; its invocations are 1 to'),
  });
});
