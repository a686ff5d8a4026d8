import type { App } from '../../apps/app.ts';
import { must } from '../../common/errors.ts';
import { mutantsOf } from '../../faults/packs/mutants.ts';
import type { PackedDefect } from '../../faults/packs/pack.ts';
import { onAllCores } from '../worker.ts';
import type { Verdict } from './admit.ts';
import type { MutantJob } from './mutant-worker.ts';

export interface Generation {
  pack: string;
  seed: number;
  count: number;
  onProgress(this: void, admitted: number): void;
}

/** A defect, and what admission made of it. */
export interface Judged {
  defect: PackedDefect;
  verdict: Verdict;
}

/** The mutants that had to be tried for `count` to be admitted, or all if there are too few. Timing has no part in it. */
export async function generate(app: App, { pack, seed, count, onProgress }: Generation): Promise<Judged[]> {
  const mutants = mutantsOf(app, seed);
  let admitted = 0;
  const verdicts = await onAllCores<MutantJob, Verdict>(
    'orchestrator/admission/mutant-worker',
    mutants.map((mutant) => ({ app: app.name, pack, mutant })),
    (verdict) => onProgress(Math.min(count, (admitted += Number(verdict.admitted)))),
    () => admitted >= count,
  );
  const judged = verdicts.map((verdict, index) => ({ defect: must(mutants[index], 'mutant'), verdict }));
  const last = judged.filter(({ verdict }) => verdict.admitted)[count - 1];
  return last ? judged.slice(0, judged.indexOf(last) + 1) : judged;
}
