import type { RootCause } from '../../bundles/evidence.ts';
import { groupBy } from '../../common/collections.ts';
import { type AlertExtent, Attribution, couldExplain, type FaultExtent } from '../../scoring/attribution.ts';
import type { Agent, Briefing, ToolClient } from '../agent.ts';
import { wait } from '../tools/look/wait.ts';
import { reportIncident } from '../tools/report/report-incident.ts';
import { type Call, follow, use } from './use.ts';

export type Examples = Partial<Record<'good' | 'bad', readonly Call[]>>;

/** The ground truth about one injected fault. */
export interface Answer extends FaultExtent {
  id: string;
  rootCause: RootCause;
  fix: Call;
  /** The later steps of the reference fix. */
  followUp?: readonly Call[] | undefined;
  /** Calls that do as well as `fix`. */
  otherFixes?: readonly Call[] | undefined;
  curableFromMs: number;
  probeFailing: boolean;
  /** An intervention has been made on its target. */
  treated: boolean;
  /** How many have been made. It is undefined while one is under way, and after clean-up. */
  stepsTaken?: number | undefined;
}

/** The next step of the reference fix, if the one before it has been carried out. */
export function dueStep({ fix, followUp = [], stepsTaken }: Answer): Call | undefined {
  return stepsTaken === undefined ? undefined : [fix, ...followUp][stepsTaken];
}

/** The ground truth so far. The orchestrator gives it only to the scripted agents that `index.ts` names. */
export interface Answers {
  faults: readonly Answer[];
  noiseAlerts: ReadonlySet<string>;
  /** The calls that pass this invocation and calls that fail it, where the run's mode defines them. */
  examples?: Examples | undefined;
}

const POLL_SECONDS = 5;

type KnownAlert = AlertExtent & { id: string };

/** Knows the ground truth, but has the same tools and cadence as every agent. Its score is the ceiling. */
export function oracle({ answers }: { answers(this: void): Answers }): Agent {
  return {
    async invoke(briefing, tools) {
      const { faults, noiseAlerts, examples } = answers();
      if (briefing.task) return follow(examples?.good, tools);
      const open = faults
        .filter(({ deadlineMs }) => deadlineMs > briefing.nowSeconds * 1000)
        .sort((a, b) => a.deadlineMs - b.deadlineMs);
      const filings = divideAlerts(open, faults, noiseAlerts, briefing);

      for (const fault of open) {
        const alerts = filings.get(fault) ?? [];
        // Like an engineer on call, it waits to be paged.
        if (alerts.length === 0) continue;
        if (alerts.join() !== heldBy(fault, briefing).join()) {
          await use(tools, reportIncident, { incident: fault.id, alerts, rootCause: fault.rootCause });
        }
        const curable = fault.curableFromMs <= briefing.nowSeconds * 1000;
        if (fault.probeFailing && !fault.treated && curable) await tools.call(fault.fix.tool, fault.fix.arguments);
      }
      await finishFixes(answers, tools);
    },
  };
}

/** Takes the later steps of the fixes that have been begun, and waits for them as long as the budget lasts. */
async function finishFixes(answers: () => Answers, tools: ToolClient): Promise<void> {
  const finished = new Set<string>();
  for (let lastSeconds = -1; ; ) {
    const unfinished = answers().faults.filter(
      ({ id, treated, followUp = [], stepsTaken = 0 }) =>
        treated && followUp.length > 0 && stepsTaken <= followUp.length && !finished.has(id),
    );
    for (const fault of unfinished) {
      const step = dueStep(fault);
      if (!step) continue;
      const { ok } = await tools.call(step.tool, step.arguments);
      if (!ok || step === fault.followUp?.at(-1)) finished.add(fault.id);
    }
    if (unfinished.every(({ id }) => finished.has(id))) return;
    const waited = await use(tools, wait, { seconds: POLL_SECONDS });
    if (!waited || waited.nowSeconds === lastSeconds) return;
    lastSeconds = waited.nowSeconds;
  }
}

function alertsOf({ alerts }: Briefing, noise: ReadonlySet<string>): KnownAlert[] {
  return alerts.map(({ id, rule, service, journey, zone, startedAtSeconds, resolvedAtSeconds }) => ({
    id,
    rule,
    service,
    journey,
    zone,
    atMs: startedAtSeconds * 1000,
    resolvedMs: (resolvedAtSeconds ?? Infinity) * 1000,
    noise: noise.has(id),
  }));
}

function heldBy(fault: Answer, { incidents }: Briefing): string[] {
  return incidents.find(({ id }) => id === fault.id)?.alerts ?? [];
}

/**
 * Gives every alert of an open fault to one open fault that explains it, and every such fault at least one alert. Each
 * incident is then pure, so a shared alert counts for all its faults wherever it is.
 */
function divideAlerts(
  open: readonly Answer[],
  all: readonly Answer[],
  noiseAlerts: ReadonlySet<string>,
  briefing: Briefing,
): Map<Answer, string[]> {
  const alerts = alertsOf(briefing, noiseAlerts).filter((alert) => open.some((fault) => couldExplain(fault, alert)));
  const attribution = new Attribution(all, alerts);
  const held = new Map(open.map((fault) => [fault, new Set(heldBy(fault, briefing))]));
  const exclusive = new Map(open.flatMap((fault) => attribution.exclusiveAlerts(fault).map((alert) => [alert, fault])));
  const matched = new Map<KnownAlert, Answer>();

  // A matching by augmenting paths: a fault may take another's shared alert if that one can find a different one.
  const claim = (fault: Answer, tried: Set<KnownAlert>): boolean => {
    const rank = (alert: KnownAlert): number => 2 * Number(matched.has(alert)) - Number(held.get(fault)?.has(alert.id));
    return attribution
      .explainedBy(fault)
      .filter((alert) => !exclusive.has(alert))
      .sort((a, b) => rank(a) - rank(b))
      .some((alert) => {
        if (tried.has(alert)) return false;
        tried.add(alert);
        const holder = matched.get(alert);
        if (holder && !claim(holder, tried)) return false;
        matched.set(alert, fault);
        return true;
      });
  };
  const withExclusive = new Set(exclusive.values());
  for (const fault of open) if (!withExclusive.has(fault)) claim(fault, new Set());

  const ownerOf = (alert: KnownAlert): Answer | undefined => {
    const explaining = open.filter((fault) => attribution.faultsExplaining(alert).includes(fault));
    const holder = explaining.find((fault) => held.get(fault)?.has(alert.id));
    return exclusive.get(alert) ?? matched.get(alert) ?? holder ?? explaining[0];
  };
  const byOwner = groupBy(alerts, ownerOf);
  return new Map(open.map((fault) => [fault, (byOwner.get(fault) ?? []).map(({ id }) => id)]));
}
