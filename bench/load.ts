/** Measures the traffic that each service gets when all is well, and writes it to the application's load.json. */
import { liveSource } from '../agent-runtime/live-source.ts';
import type { App, ServiceLoad } from '../apps/app.ts';
import { APP_NAMES, loadApp } from '../apps/index.ts';
import { loadPathOf } from '../apps/repository.ts';
import type { Clock } from '../common/clock.ts';
import { obtain } from '../common/collections.ts';
import { writeAtomically } from '../common/disk.ts';
import { MINUTE } from '../common/duration.ts';
import { DEFAULT_CONFIG } from '../config/run-config.ts';
import { jsonByLine } from '../faults/catalogue.ts';
import { play } from '../orchestrator/engine/play.ts';
import { Mesh } from '../venues/runtime/mesh.ts';

const DURATION_MS = 3 * MINUTE;

let calls = new Map<string, { ms: number; bytes: number }[]>();
let clock: Clock;

// No metric has the size of a request, so this listens on the mesh.
// oxlint-disable-next-line typescript/unbound-method
const { send } = Mesh.prototype;
Mesh.prototype.send = function (this: Mesh, hop, service, route, body, timeoutMs, done) {
  const startMs = clock.now();
  send.call(this, hop, service, route, body, timeoutMs, (status, answer) => {
    obtain(calls, service, () => []).push({ ms: clock.now() - startMs, bytes: body.length });
    done(status, answer);
  });
};

function quantile(values: readonly number[], share: number): number {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0);
}

async function measure(app: App): Promise<[string, ServiceLoad][]> {
  calls = new Map();
  const config = { ...DEFAULT_CONFIG, app: app.name, agent: 'noop', seed: 1 };
  const schedule = { durationMs: DURATION_MS, faults: [], deploys: [], noise: [] };
  const agent = { invoke: async (): Promise<void> => undefined };
  await play(
    { config, app, catalogue: [], sandbox: 'nothing', schedule },
    { sourceFor: (deps) => liveSource({ agent, clock: (clock = deps.clock), thinkTime: 0 }) },
    { onEvent: () => undefined },
  );
  return [...calls].map(([service, seen]) => {
    const [ms, bytes] = [seen.map((call) => call.ms), seen.map((call) => call.bytes)];
    const load = { quickAnswerMs: quantile(ms, 0.1), largeRequestBytes: quantile(bytes, 0.75) };
    return [service, { ...load, largestRequestBytes: quantile(bytes, 1) }];
  });
}

for (const name of APP_NAMES) {
  writeAtomically(loadPathOf(name), jsonByLine(await measure(loadApp(name))));
  console.log(`wrote ${loadPathOf(name)}`);
}
