import { Diagnoser, type Diagnosis } from './diagnosis.ts';
import type { Fault, History } from './history.ts';
import { judgeRepair, type Repair } from './repair.ts';

export interface Judgement {
  fault: Fault;
  diagnosis: Diagnosis;
  repair: Repair;
  /** 0, 1/3, 2/3 or 1: a stage counts only if every stage before it does. */
  credit: number;
  /** Milliseconds from injection to each stage that was reached. */
  reachedAfterMs: { correlated?: number; localized?: number; repaired?: number };
}

export function judgeFault(history: History, fault: Fault): Judgement {
  const diagnoser = new Diagnoser(history, fault);
  const repair = judgeRepair(fault, history.interventions);
  const diagnosis = countedDiagnosis(history, fault, diagnoser, repair);
  const after = (stage: 'correlated' | 'localized'): number | undefined =>
    diagnosis.report && diagnosis[stage].reached
      ? diagnoser.firstReached(stage, diagnosis.report) - fault.atMs
      : undefined;
  return {
    fault,
    diagnosis,
    repair,
    credit: creditFor(diagnosis, repair),
    reachedAfterMs: {
      correlated: after('correlated'),
      localized: after('localized'),
      repaired: repair.fix && repair.fix.passedMs - fault.atMs,
    },
  };
}

/** Reports count as at the deadline, except that tidying them up after a repair is free. */
function countedDiagnosis(history: History, fault: Fault, diagnoser: Diagnoser, repair: Repair): Diagnosis {
  const atDeadline = diagnoser.at(Math.min(fault.deadlineMs, history.endMs));
  const repairing = history.invocations.find(({ invocation }) => invocation === repair.fix?.intervention.invocation);
  if (atDeadline.sound || !repairing || repairing.slotEndMs >= fault.deadlineMs) return atDeadline;
  const atRepair = diagnoser.at(repairing.slotEndMs);
  return creditFor(atRepair, repair) > creditFor(atDeadline, repair) ? atRepair : atDeadline;
}

function creditFor({ correlated, localized }: Diagnosis, repair: Repair): number {
  const stages = [correlated, localized, repair.verdict];
  const firstMissed = stages.findIndex((stage) => !stage.reached);
  return (firstMissed === -1 ? stages.length : firstMissed) / stages.length;
}
