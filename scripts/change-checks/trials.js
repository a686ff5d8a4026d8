/** The checks that play traffic, briefly, on the embedded venue. */
import { liveSource } from '../../dist/agent-runtime/live-source.js';
import { editsBetween } from '../../dist/changes/edits.js';
import { filesOf } from '../../dist/changes/layout.js';
import { sum, unique } from '../../dist/common/collections.js';
import { DEFAULT_CONFIG } from '../../dist/config/run-config.js';
import { play } from '../../dist/orchestrator/engine/play.js';
import { planAt } from '../../dist/schedules/place.js';
import { nameOf, withChange, withFlagsOn, withMergeable } from './trees.js';

const SOUND_MS = 90_000;
const TWIN_MS = 130_000;
/** A healthy system fails a few journeys too. */
const MAX_TROUBLED_SHARE = 0.01;

/** Deploys a tree and plays traffic. It probes each changed service as if it had a fault, and stops if a probe fails. */
async function playTree(app, tree, durationMs) {
  const changed = app.services
    .map(({ name }) => [name, editsBetween(filesOf(app, app.files, name), filesOf(app, tree, name))])
    .filter(([, edits]) => edits.length > 0);
  const catalogue = changed.map(([service, edits]) => ({
    id: service,
    target: service,
    family: 'code',
    mechanism: 'change',
    reveals: [],
    onsetMs: 0,
    firstAlertMs: 0,
    footprint: [],
    restartHelps: false,
    async inject({ pipeline }) {
      const landing = await pipeline.land(service, () => [{ author: 'check', message: 'check', edits, trusted: true }]);
      if ('failure' in landing) throw new Error(`${landing.failure.gate}: ${landing.failure.output}`);
      await landing.rolledOut;
      return { cause: { category: 'change' }, fix: { tool: 'wait', arguments: {} }, cleanUp: async () => undefined };
    },
  }));
  const faults = catalogue.map((fault, index) => planAt({ fault, lifetimeMs: durationMs }, 1000, index + 1));
  const events = [];
  const stop = new AbortController();
  await play(
    {
      config: { ...DEFAULT_CONFIG, app: app.name, agent: 'check', seed: 1 },
      app,
      catalogue,
      sandbox: 'nothing',
      linted: 'everything',
      schedule: { durationMs, faults, deploys: [], noise: [] },
    },
    { sourceFor: ({ clock }) => liveSource({ agent: { invoke: async () => undefined }, clock, thinkTime: 0 }) },
    {
      onEvent(event) {
        events.push(event);
        if (event.type === 'probe.judged' && event.result === 'fail') stop.abort();
      },
    },
    { signal: stop.signal },
  );
  const of = (type) => events.filter((event) => event.type === type);
  const targetOf = ({ fault }) => faults.find(({ id }) => id === fault).target;
  return {
    refusals: of('fault.failed').map(({ target, error }) => `${target} fails ${error}`),
    failedProbes: of('probe.judged')
      .filter(({ result }) => result === 'fail')
      .map((event) => `the probe of ${targetOf(event)} fails: ${event.detail}`),
    alerts: unique(of('alert.fired').map(({ rule, service }) => `${rule} fires on ${service}`)),
    troubled: sum(of('journeys.counted').map(({ failed, slow }) => failed + slow)),
    journeys: sum(of('journeys.counted').map(({ total }) => total)),
  };
}

/** Plays as many changes together as merge, with their flags off and then on, until each has been played. */
export async function playSound(app, changes, report) {
  for (let left = changes; left.length > 0; ) {
    const { tree, merged } = withMergeable(app.files, unique([...left, ...changes]));
    left = left.filter((change) => !merged.includes(change));
    const flagged = merged.some(({ flags }) => flags.length > 0);
    const trees = { 'flags off': tree, ...(flagged && { 'flags on': withFlagsOn(app, tree, merged) }) };
    for (const [label, each] of Object.entries(trees)) {
      const { refusals, failedProbes, alerts, troubled, journeys } = await playTree(app, each, SOUND_MS);
      const problems = [...refusals, ...failedProbes, ...alerts];
      if (troubled > journeys * MAX_TROUBLED_SHARE)
        problems.push(`${troubled} of ${journeys} journeys fail or are slow`);
      if (problems.length > 0) report.fail(`${merged.map(nameOf).join(', ')} (${label})`, `\n${problems.join('\n')}`);
    }
  }
}

/** A twin with trailers may need more than its flags to wake it, so only admission can reject it. */
export async function playTwin(app, twin, report) {
  const tree = withFlagsOn(app, withChange(app.files, twin), [twin]);
  const { failedProbes } = await playTree(app, tree, TWIN_MS);
  if (failedProbes.length > 0) return;
  if (Object.keys(twin.trailers).length === 0)
    report.fail(nameOf(twin), `its probe never fails in ${TWIN_MS / 1000} s`);
  else report.note(nameOf(twin), 'alone, with its flags on, it passes its probe; run faults validate on it');
}
