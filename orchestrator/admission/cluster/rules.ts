import type { Agent } from '../../../agent-runtime/agent.ts';
import { type Answers, dueStep } from '../../../agent-runtime/agents/oracle.ts';
import { liveSource } from '../../../agent-runtime/live-source.ts';
import type { App } from '../../../apps/app.ts';
import type { EvidenceEvent } from '../../../bundles/evidence.ts';
import { HOUR, MINUTE, SECOND } from '../../../common/duration.ts';
import { DEFAULT_CONFIG, type RunConfig } from '../../../config/run-config.ts';
import type { AdmittedFault } from '../../../faults/catalogue.ts';
import { STEP_OF_A_FIX_MS } from '../../../schedules/schedule.ts';
import { isStore, isZone } from '../../../venues/application.ts';
import { endShiftOf } from '../../../venues/traffic/shifts.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Nemesis } from '../../engine/nemesis.ts';
import { play } from '../../engine/play.ts';
import { ADMISSION_SEED, type RuleOptions } from '../verdict.ts';
import { type ClusterFindings, judgeTrial, watchedServicesOf } from './judge.ts';
import { planTrial, rolloutsCollide, STEP_MS, type TrialPlan } from './plan.ts';

const LEAD_MS = 30 * SECOND;
/** How many faults may be unrepaired at once. */
const MAX_BROKEN = 4;
/** How long a trial waits, with nothing else going on, for alerts to resolve or pods to come back. */
const SETTLE_MS = 2 * MINUTE;

export interface TrialOptions extends RuleOptions<ClusterFindings> {
  /** Without it the same trials run on the embedded venue, for comparison. */
  cluster?: RunConfig['cluster'];
}

/** Whether the faults share a target, or one could raise alerts on a service that is watched for the other. */
export function related(a: AdmittedFault, b: AdmittedFault): boolean {
  const disturbs = (one: AdmittedFault, other: AdmittedFault): boolean =>
    one.footprint.some(({ service }) => watchedServicesOf(other).includes(service));
  return a.target === b.target || disturbs(a, b) || disturbs(b, a);
}

/** Whether `one` could hide `other`, a fault of a store, by breaking a client before it uses the store. */
export function starves({ entry }: App, one: AdmittedFault, other: AdmittedFault): boolean {
  const clients = other.footprint.map(({ service }) => service).filter((service) => service !== entry);
  return isStore(other.target) && one.footprint.some(({ service }) => clients.includes(service));
}

/** The rules for a built-in application on a cluster: one run gives each fault a short trial, unrelated ones at once. */
export async function runTrials(app: App, faults: readonly AdmittedFault[], options: TrialOptions): Promise<void> {
  const { cluster, signal, onNote, onVerdict } = options;
  const allowNodeFaults = faults.some(({ touchesNodes }) => touchesNodes);
  const venue = cluster ? ({ venue: 'kubernetes', clock: 'real', cluster } as const) : {};
  const events: EvidenceEvent[] = [];
  await play(
    {
      config: {
        ...DEFAULT_CONFIG,
        ...venue,
        app: app.name,
        agent: 'admission',
        seed: ADMISSION_SEED,
        cadenceMs: STEP_MS,
        budgetMs: STEP_MS,
        allowNodeFaults,
      },
      app,
      catalogue: faults,
      schedule: { durationMs: (faults.length + 1) * HOUR, faults: [], deploys: [], noise: [] },
      script: (context) =>
        scheduleTrials(
          context,
          context.nemesis,
          faults,
          (fault) => signal?.aborted || onVerdict(judgeTrial(fault, events)),
        ),
    },
    {
      sourceFor: ({ clock, wallNow, answers }) =>
        liveSource({ agent: referenceFixer(answers), clock, wallNow, signal, thinkTime: 0 }),
    },
    { onNote, onEvent: (event) => events.push(event) },
    { signal },
  );
}

/** An agent that sends each reference fix through the usual tools, so that its last step is just before the deadline. */
function referenceFixer(answers: () => Answers): Agent {
  const sent = new Set<object>();
  return {
    async invoke({ nowSeconds }, tools) {
      for (const answer of answers().faults) {
        const step = dueStep(answer);
        const fromMs = answer.deadlineMs - STEP_MS - (answer.followUp?.length ?? 0) * STEP_OF_A_FIX_MS;
        if (!step || sent.has(step) || nowSeconds * SECOND < fromMs) continue;
        sent.add(step);
        await tools.call(step.tool, step.arguments);
      }
    },
  };
}

/** Starts each fault as soon as it conflicts with no active one, and calls `ended` after its clean-up. */
async function scheduleTrials(
  context: RunContext,
  nemesis: Nemesis,
  faults: readonly AdmittedFault[],
  ended: (fault: AdmittedFault) => void,
): Promise<void> {
  const { app, clock, venue } = context;
  const conflict = (a: AdmittedFault, b: AdmittedFault): boolean =>
    related(a, b) || starves(app, a, b) || starves(app, b, a);
  const firing = new Map<string, string>();
  venue.telemetry.alerts$.subscribe(({ state, alert }) =>
    state === 'fired' ? firing.set(alert.id, alert.service) : firing.delete(alert.id),
  );
  // The faults that conflict with the most others go first.
  const conflictCount = (fault: AdmittedFault): number => faults.filter((other) => conflict(fault, other)).length;
  const waiting = new Set(faults.toSorted((a, b) => conflictCount(b) - conflictCount(a)));
  const running = new Map<AdmittedFault, TrialPlan>();
  let busyMs = 0;

  // A repaired fault only waits for its hold to end, and no other fault can disturb that.
  const isBroken = ([{ id }, { deadlineMs }]: [AdmittedFault, TrialPlan]): boolean =>
    clock.now() < deadlineMs || nemesis.answers().some((answer) => answer.id === id && answer.probeFailing);
  const mayStart = (fault: AdmittedFault, plan: TrialPlan): boolean => {
    const broken = [...running].filter(isBroken).map(([each]) => each);
    const quiet = ![...firing.values()].some((service) => watchedServicesOf(fault).includes(service));
    const free = [...running.keys()].every(
      ({ target, partner }) =>
        ![target, partner ?? target].some((each) => each === fault.target || each === fault.partner) &&
        !isZone(target) &&
        !isZone(fault.target),
    );
    return (
      free &&
      ![...running.values()].some((other) => rolloutsCollide(plan, other)) &&
      broken.length < MAX_BROKEN &&
      !broken.some((each) => conflict(each, fault)) &&
      (quiet || clock.now() > busyMs + SETTLE_MS)
    );
  };
  const runTrial = async (fault: AdmittedFault, plan: TrialPlan): Promise<void> => {
    waiting.delete(fault);
    running.set(fault, plan);
    busyMs = clock.now();
    await nemesis.play(plan, fault);
    await restore(context, fault.target);
    ended(fault);
    running.delete(fault);
  };

  for (await clock.sleep(LEAD_MS); waiting.size + running.size > 0; await clock.sleep(STEP_MS)) {
    if (running.size > 0) busyMs = clock.now();
    for (const fault of waiting) {
      const plan = planTrial(fault, clock.now());
      if (mayStart(fault, plan)) clock.spawn(() => runTrial(fault, plan));
    }
  }
}

/** Readies the target for its next trial: waits for its pods, and ends any traffic shift that the fix made. */
async function restore({ venue, clock }: RunContext, target: string): Promise<void> {
  const allReady = async (): Promise<boolean> =>
    (await venue.workloads.list()).every(({ service, pods }) => service !== target || pods.every(({ ready }) => ready));
  for (const endMs = clock.now() + SETTLE_MS; !(await allReady()) && clock.now() < endMs; ) await clock.sleep(SECOND);
  await endShiftOf(venue, target);
}
