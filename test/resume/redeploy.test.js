import { expect, onTestFinished, test } from 'vitest';
import { noop } from '../../agent-runtime/agents/noop.ts';
import { liveSource } from '../../agent-runtime/live-source.ts';
import { DEFAULT_CONFIG } from '../../config/run-config.ts';
import { play } from '../../orchestrator/engine/play.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { RunFolder } from '../../orchestrator/runs/folder.ts';
import { RedeployResume } from '../../orchestrator/runs/redeploy-resume.ts';
import { saveRun } from '../../orchestrator/runs/saved-run.ts';
import { scratch } from '../support/scratch.js';

/** The policy of a cluster's resume, tried on the embedded venue with no traffic. */

const agent = { sourceFor: ({ clock }) => liveSource({ agent: noop(), clock, thinkTime: 0 }) };
const schedule = [
  { fault: 'wedged-pod/cart', atMs: 0, lifetimeMs: 60_000 },
  { fault: 'wedged-pod/search', atMs: 25_000, lifetimeMs: 60_000 },
];
const planned = specOf({ ...DEFAULT_CONFIG, agent: 'noop', cadenceMs: 10_000, budgetMs: 9000, schedule });
const spec = {
  ...planned,
  app: { ...planned.app, journeysPerSecond: 1e-9 },
  schedule: { ...planned.schedule, durationMs: 30_000, deploys: [], noise: [] },
};

/** A folder whose journal stops at the start of the second invocation, with one fault active and a deploy just made. */
async function interrupted() {
  const folder = await RunFolder.open(saveRun(spec, { out: scratch() }), {});
  onTestFinished(() => folder.close());
  const stop = new AbortController();
  const onEvent = (event) => {
    if (stop.signal.aborted) return;
    folder.journal.addEvent(event);
    if (event.invocation !== 2) return;
    const { seq, atMs } = event;
    folder.journal.addEvent({
      type: 'change.deployed',
      seq: seq + 1,
      atMs,
      deploy: 'd1',
      service: 'cart',
      commits: [],
    });
    stop.abort();
  };
  const onInput = (input) => stop.signal.aborted || folder.journal.addInput(input);
  await play(spec, agent, { onEvent, onInput }, { signal: stop.signal });
  return folder;
}

async function resumed(folder, resumedSpec) {
  const events = [];
  const start = new RedeployResume(folder).start(resumedSpec);
  await play(resumedSpec, agent, { onEvent: (event) => events.push(event) }, { start });
  return events;
}

test('it ends what was open, and plays the rest of the schedule', async () => {
  const folder = await interrupted();
  const events = await resumed(folder, spec);
  const of = (type) => events.filter((event) => event.type === type);
  expect(folder.journal.lastEvent()).toMatchObject({ type: 'invocation.started', seq: events[0].seq - 1 });
  expect(folder.journal.inputs().at(-1)).toEqual({ kind: 'end', invocation: 2, atMs: 20_000, outcome: 'interrupted' });
  expect(folder.record.resumptions).toMatchObject([{ atMs: 10_000, interruptedInvocation: 2 }]);
  expect(events[0].type).toBe('run.resumed');
  expect(of('fault.spoiled')[0].fault).toBe('F1');
  expect(of('fault.injected')).toMatchObject([{ fault: 'F2' }]);
  expect(of('invocation.ended')).toMatchObject([
    { invocation: 2, outcome: 'interrupted' },
    { invocation: 3, outcome: 'finished', atMs: 20_000 },
  ]);
  expect(events.at(-1)).toMatchObject({ type: 'run.ended', complete: true });
});

test('a task does not go on after a gap', async () => {
  const task = { mode: 'episode', id: 'E01', steps: 8 };
  const events = await resumed(await interrupted(), { ...spec, config: { ...spec.config, task } });
  expect(events.at(-1)).toMatchObject({
    type: 'run.ended',
    atMs: 0,
    complete: false,
    reason: 'a gap spoiled its task',
  });
});

test('a defect that came as noise is reverted, though the run stopped before its developers could', async () => {
  const noise = { cause: 'wrong-rate/inventory/stock.safetyUnits', target: 'inventory', zone: 'zone-a' };
  const noisy = { ...spec, schedule: { ...spec.schedule, noise: [{ ...noise, atMs: 1000, untilMs: 29_000 }] } };
  const folder = await RunFolder.open(saveRun(noisy, { out: scratch() }), {});
  onTestFinished(() => folder.close());
  const stop = new AbortController();
  const onEvent = (event) => {
    if (stop.signal.aborted) return;
    folder.journal.addEvent(event);
    if (event.type === 'noise.started') stop.abort();
  };
  const onLanding = (deploy, landed) => folder.journal.addLanding(deploy, landed);
  await play(noisy, agent, { onEvent, onLanding }, { signal: stop.signal });
  const deploys = (await resumed(folder, noisy)).filter(({ type }) => type === 'change.deployed');
  expect(deploys).toMatchObject([
    { service: 'inventory', commits: [{ diff: expect.stringContaining('-stock.safetyUnits: 500') }] },
  ]);
});
