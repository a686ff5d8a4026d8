import { must } from '../common/errors.ts';
import { Diagnoser, type Diagnosis } from './diagnosis.ts';
import { STAGES, type Stage } from './funnel.ts';
import type { Fault, History } from './history.ts';
import { judgeRepair, type Repair } from './repair.ts';

/** A fault's verdicts, without the lists of alerts behind them, which a long run could not hold for all its faults. */
export interface Judgement extends Pick<Diagnosis, 'correlated' | 'localized'> {
  fault: Fault;
  /** The id of the incident that was judged. */
  incident: string | undefined;
  prevented: boolean;
  repair: Repair;
  /** 0, 1/3, 2/3 or 1: a stage counts only if every stage before it does. */
  credit: number;
  /** Milliseconds from injection to each stage that was reached. */
  reachedAfterMs: Record<Stage, number | undefined>;
}

export function creditOf(reached: Record<Stage, boolean>): number {
  const missed = STAGES.findIndex((stage) => !reached[stage]);
  return missed === -1 ? 1 : missed / STAGES.length;
}

/** Judges the faults of one run. The score and each fault's story both come from `diagnose`. */
export class Judge {
  readonly #repairs: ReadonlyMap<Fault, Repair>;
  readonly #diagnoser: Diagnoser;

  constructor(history: History) {
    this.#repairs = new Map(history.faults.map((fault) => [fault, judgeRepair(fault, history.interventions)]));
    this.#diagnoser = new Diagnoser(history, this.#repairs);
  }

  diagnose(fault: Fault): Diagnosis {
    return this.#diagnoser.diagnose(fault);
  }

  judge(fault: Fault): Judgement {
    const repair = must(this.#repairs.get(fault), `repair of ${fault.fault}`);
    const diagnosis = this.diagnose(fault);
    const { correlated, localized, incident } = diagnosis;
    const sinceInjection = (atMs: number | undefined): number | undefined =>
      atMs === undefined ? undefined : atMs - fault.atMs;
    return {
      fault,
      correlated,
      localized,
      incident: incident?.report.incident,
      prevented: incident?.chosenBy === 'prevention',
      repair,
      credit: creditOf({
        correlated: correlated.reached,
        localized: localized.reached,
        repaired: repair.verdict.reached,
      }),
      reachedAfterMs: {
        correlated: sinceInjection(this.#diagnoser.firstReachedMs(fault, diagnosis, 'correlated')),
        localized: sinceInjection(this.#diagnoser.firstReachedMs(fault, diagnosis, 'localized')),
        repaired: sinceInjection(repair.fix?.passedMs),
      },
    };
  }
}
