import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { readBundle } from '../../bundles/read.ts';
import { verifyBundle } from '../../bundles/verify.ts';
import { resolveRun } from '../../config/run-options.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { continueRun, runMarathon } from '../../orchestrator/runs/run.ts';
import { RunSuspended } from '../../orchestrator/runs/suspension.ts';
import { KEY, modelServer } from './model-server.js';
import { refuseUnknown } from './options.js';
import { scratch } from './scratch.js';

/** The options of `runMarathon` that a test may set. */
const PASSED_ON = ['agent', 'signal', 'suspend', 'announce', 'onEvent', 'onNote', 'onActivity', 'baseline'];

function withOneFault(config, seconds, users) {
  const one = specOf({ ...config, schedule: [{ fault: 'wedged-pod/search', atMs: 10_000, lifetimeMs: 150_000 }] });
  const schedule = { ...one.schedule, durationMs: 1000 * seconds, deploys: [], noise: [] };
  if (users) return { ...one, schedule };
  return { ...one, schedule: { ...schedule, faults: [] }, app: { ...one.app, journeysPerSecond: 1e-9 } };
}

/**
 * Runs and seals with these flags, and with no paired run. Unless they name a schedule, there is just one wedged pod, and
 * `seconds` may cut that short. With `users: false` there is no traffic, for tests that need only invocations.
 * A run that is suspended is resumed, once for each function in `resumeWith`, which may change its spec and the
 * keys in the environment.
 */
export async function runAgent(flags, { seconds = 180, users = true, resumeWith = [(spec) => spec], ...options } = {}) {
  refuseUnknown(options, PASSED_ON);
  const out = flags.out ?? join(scratch(), 'runs');
  const resolve = () =>
    resolveRun(undefined, { cadence: '60s', schedule: 'short', ...flags, out }, Boolean(options.agent));
  const { spec: asked, ...resolved } = resolve();
  const spec = flags.schedule ? asked : withOneFault(asked.config, seconds, users);
  const notes = [];
  const suspensions = [];
  const all = { ...resolved, baseline: [], onNote: (note) => notes.push(note), ...options };
  const goOn = (error) => {
    const change = resumeWith[suspensions.length];
    if (!(error instanceof RunSuspended) || !change) throw error;
    suspensions.push(error.suspension.reason);
    return continueRun(error.path, {
      ...all,
      spec: change(spec),
      secrets: resolve().secrets,
      suspend: undefined,
    }).catch(goOn);
  };
  const result = await runMarathon(spec, all).catch(goOn);
  const bundle = readBundle(result.bundle);
  return {
    result,
    bundle,
    notes,
    suspensions,
    outcomes: bundle.events.flatMap((event) => (event.type === 'invocation.ended' ? event.outcome : [])),
    tools: bundle.events.flatMap((event) => (event.type === 'tool.called' ? event.tool : [])),
    transcript: (invocation) => JSON.parse(bundle.member(`transcripts/${String(invocation).padStart(4, '0')}.json`)),
    everything: () => [...verifyBundle(result.bundle).members.values(), JSON.stringify(bundle.manifest)].join('\n'),
  };
}

/** A model agent against a fake provider that gives `answer`, with no pauses between retries. */
export async function runModel(answer, { key = KEY, check, ...flags }, options) {
  const server = await modelServer(answer, check);
  vi.stubEnv('OPENAI_API_KEY', key);
  vi.stubEnv('ANTHROPIC_API_KEY', key);
  onTestFinished(() => vi.unstubAllEnvs());
  const run = await runAgent(
    { baseUrl: server.baseUrl, backOff: '0', coolDown: '0', thinkTime: '1s', ...flags },
    options,
  );
  return { ...run, requests: server.requests };
}

/** Invocations, and nothing else going on. */
export function idle(invocations = 1) {
  return { users: false, seconds: 60 * invocations };
}
