import type { App } from '../../apps/app.ts';
import { refOf } from '../../apps/index.ts';
import { must } from '../../common/errors.ts';
import { type Mutant, mutantsOf } from '../../faults/packs/mutants.ts';
import { onAllCores } from '../worker.ts';
import type { MutantJob, MutantVerdict } from './embedded/mutant-worker.ts';

export interface GenerateOptions {
  pack: string;
  seed: number;
  count: number;
  onProgress(this: void, admitted: number): void;
}

/** A mutant with its verdict. */
export interface TriedMutant {
  defect: Mutant;
  verdict: MutantVerdict;
}

/** Few mutants that break a smaller share of one kind of journey keep a probe failing and raise an alert. */
const LIKELY_SHARE = 0.3;

/**
 * Tries mutants until `count` are admitted or none is left, and returns those tried. Those that break few journeys get
 * their trials last, and those that break none get none. Thread timing cannot change the result.
 */
export async function generate(app: App, { pack, seed, count, onProgress }: GenerateOptions): Promise<TriedMutant[]> {
  let admitted = 0;
  const tryAll = async (mutants: readonly Mutant[], leastShare: number): Promise<TriedMutant[]> => {
    const verdicts = await onAllCores<MutantJob, MutantVerdict>(
      'orchestrator/admission/embedded/mutant-worker',
      mutants.map((mutant) => ({ app: refOf(app), pack, mutant, leastShare })),
      (verdict) => onProgress(Math.min(count, (admitted += Number(verdict.admitted)))),
      () => admitted >= count,
      // A trial costs far more than the search for its mutant, so a thread more than that would only waste one.
      count - admitted,
    );
    return verdicts.map((verdict, index) => ({ defect: must(mutants[index], 'mutant'), verdict }));
  };
  let judged = await tryAll(mutantsOf(app, seed), LIKELY_SHARE);
  if (admitted < count) {
    const shareOf = ({ verdict }: TriedMutant): number => verdict.share ?? 0;
    const unlikely = judged.filter((each) => shareOf(each) > 0).sort((a, b) => shareOf(b) - shareOf(a));
    const retried = await tryAll(
      unlikely.map(({ defect }) => defect),
      0,
    );
    judged = [...judged.filter((each) => shareOf(each) === 0), ...retried];
  }
  const last = judged.filter(({ verdict }) => verdict.admitted)[count - 1];
  return last ? judged.slice(0, judged.indexOf(last) + 1) : judged;
}
