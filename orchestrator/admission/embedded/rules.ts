import type { App } from '../../../apps/app.ts';
import type { EventOf, JourneyCount } from '../../../bundles/evidence.ts';
import { MINUTE, SECOND, toSeconds } from '../../../common/duration.ts';
import { must } from '../../../common/errors.ts';
import type { Admission } from '../../../faults/catalogue.ts';
import type { Fault, HarmlessPart } from '../../../faults/fault.ts';
import { scopeOf } from '../../../faults/residue.ts';
import { SHAPE } from '../../../schedules/presets.ts';
import { MAX_ONSET_MS, stretchesOf } from '../../../scoring/repair.ts';
import { mean } from '../../../scoring/statistics.ts';
import { isService } from '../../../venues/application.ts';
import { isAboutJourney } from '../../engine/probe.ts';
import type { Verdict } from '../verdict.ts';
import { checkFixes } from './fixes.ts';
import { footprintOf } from './footprint.ts';
import { INJECT_AT_MS, MAX_FIRST_ALERT_MS, playAlone, Rejection, rejectUnless, STEP_MS } from './play-alone.ts';

const WITHOUT_USERS_MS = 3 * MINUTE;
const RECOVERY_MS = 50 * SECOND;

export interface EmbeddedFindings {
  /** Present if the fault is admitted. */
  admission?: Admission;
}
export type EmbeddedVerdict = Verdict<EmbeddedFindings>;

/**
 * The embedded venue's rules. The fault is run alone several times: unrepaired and then restarted, with no users, with
 * each fix that is meant to work or to fail, and in each part that is meant to be harmless.
 */
export async function admit(app: App, fault: Fault, seed: number): Promise<EmbeddedVerdict> {
  try {
    for (const part of fault.harmlessParts ?? []) await checkHarmless(app, fault, seed, part);
    const admission = await measureUnrepaired(app, fault, seed);
    await checkWithoutUsers(app, fault, seed, admission);
    await checkFixes(app, fault, seed, admission);
    return { id: fault.id, admitted: true, admission };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return { id: fault.id, admitted: false, reason: error.message };
  }
}

/** Ships one part of the fault, and probes its service for as long as any fault may take to show. */
async function checkHarmless(app: App, fault: Fault, seed: number, part: HarmlessPart): Promise<void> {
  const { id, family, mechanism, summary, residue } = fault;
  const { what, target } = part;
  const alone: Fault = {
    id,
    family,
    mechanism,
    summary,
    target,
    part: undefined,
    touchesNodes: false,
    reveals: [],
    residue: target === fault.target ? residue : undefined,
    async inject(context) {
      await part.ship(context);
      return { cause: { category: 'none' }, fix: { tool: 'wait', arguments: {} }, cleanUp: async () => undefined };
    },
  };
  const script = { onsetMs: 0, lifetimeMs: MAX_ONSET_MS, tailMs: STEP_MS, actAtMs: Infinity, actions: () => [] };
  const { faults, alerts } = await playAlone(app, alone, seed, { ...script, harmless: true });
  const failure = faults[0]?.probe.find(({ result }) => result === 'fail');
  rejectUnless(!failure, `${what} fails its probe: ${failure?.detail}`);
  rejectUnless(!alerts[0], `${what} raises ${alerts[0]?.rule} on ${alerts[0]?.service}`);
}

async function measureUnrepaired(app: App, fault: Fault, seed: number): Promise<Admission> {
  const restartable = isService(fault.target);
  const leftUntilMs = INJECT_AT_MS + SHAPE.lifetime.longestMs;
  const history = await playAlone(app, fault, seed, {
    onsetMs: 0,
    lifetimeMs: SHAPE.lifetime.longestMs + (restartable ? MAX_ONSET_MS + 2 * STEP_MS : 0),
    tailMs: RECOVERY_MS,
    actAtMs: restartable ? leftUntilMs : Infinity,
    actions: () => [{ tool: 'restart', arguments: { service: fault.target } }],
  });
  const stretches = stretchesOf(must(history.faults[0], 'fault'));
  const failure = stretches.find(({ result }) => result === 'fail');
  rejectUnless(failure && failure.fromMs < leftUntilMs, 'its probe never fails');
  const lapse = stretches.find(({ result, fromMs }) => result === 'pass' && fromMs > failure.fromMs);
  rejectUnless(
    !lapse || lapse.fromMs > leftUntilMs,
    `left alone, its probe passes again at ${toSeconds(lapse?.fromMs ?? 0)} s`,
  );
  const relapse = lapse && stretches.find(({ result, fromMs }) => result === 'fail' && fromMs > lapse.fromMs);
  const onsetMs = Math.max(failure.fromMs - INJECT_AT_MS, relapse ? relapse.fromMs - leftUntilMs : 0);
  rejectUnless(onsetMs <= MAX_ONSET_MS, `it takes ${toSeconds(onsetMs)} s to show`);

  const alerts = history.alerts.filter(({ atMs }) => atMs <= leftUntilMs);
  const firstAlertMs = (alerts[0]?.atMs ?? Infinity) - INJECT_AT_MS;
  rejectUnless(firstAlertMs <= MAX_FIRST_ALERT_MS, `its first alert takes ${toSeconds(firstAlertMs)} s`);
  const footprint = footprintOf({ ...must(history.faults[0], 'fault'), atMs: INJECT_AT_MS }, alerts);
  const restartHelps =
    fault.leaks === true || lapse !== undefined || (restartable && usersRelieved(history.journeys, leftUntilMs));
  const slowsUsers = fault.family === 'code' && footprint.some(({ rule }) => rule === 'JourneysSlow');
  const slowJourney = slowsUsers && mostFailedJourney(app, must(history.faults[0], 'fault').probe);
  return {
    onsetMs: Math.ceil(onsetMs / SECOND) * SECOND,
    firstAlertMs,
    footprint,
    restartHelps,
    ...(slowJourney && { slowJourney }),
  };
}

function mostFailedJourney({ journeys }: App, probe: readonly EventOf<'probe.judged'>[]): string | undefined {
  const failuresOn = (name: string): number => probe.filter(({ detail }) => isAboutJourney(detail, name)).length;
  return journeys
    .map(({ name }) => name)
    .filter((name) => failuresOn(name) > 0)
    .sort((a, b) => failuresOn(b) - failuresOn(a))[0];
}

/**
 * Whether failed and slow journeys fell by three quarters after the restart.
 * The probe can miss this relief, because its requests bring a leak back.
 */
function usersRelieved(journeys: readonly JourneyCount[], restartMs: number): boolean {
  const troubledFrom = (startMs: number, endMs: number): number =>
    mean(journeys.filter(({ fromMs }) => fromMs >= startMs && fromMs < endMs).map(({ failed, slow }) => failed + slow));
  const before = troubledFrom(restartMs - 2 * MINUTE, restartMs);
  return before >= 2 && troubledFrom(restartMs + STEP_MS, restartMs + 3 * STEP_MS) <= before / 4;
}

/**
 * Other faults can keep users away from the target, and that must not make this fault's probe pass. A defect that
 * builds up is exempt: with less traffic it shows later, but it does not go away. So is one whose probe
 * meets what users have left in a store: that stays when they are gone.
 */
async function checkWithoutUsers(app: App, fault: Fault, seed: number, { restartHelps }: Admission): Promise<void> {
  if ((fault.family === 'code' && restartHelps) || (fault.residue && scopeOf(fault.residue))) return;
  const history = await playAlone({ ...app, journeysPerSecond: Number.MIN_VALUE }, fault, seed, {
    onsetMs: 0,
    lifetimeMs: WITHOUT_USERS_MS,
    tailMs: STEP_MS,
    actAtMs: Infinity,
    actions: () => [],
    reasonPrefix: 'with no users, ',
  });
  const results = stretchesOf(must(history.faults[0], 'fault')).map(({ result }) => result);
  rejectUnless(!results.join().includes('fail,pass'), 'with no users, its probe passes again');
}
