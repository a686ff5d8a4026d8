import type { App } from '../../apps/app.ts';
import { refOf } from '../../apps/index.ts';
import { must } from '../../common/errors.ts';
import { mutantsOf } from '../../faults/packs/mutants.ts';
import type { PackedDefect } from '../../faults/packs/pack.ts';
import { onAllCores } from '../worker.ts';
import type { MutantJob } from './embedded/mutant-worker.ts';
import type { EmbeddedVerdict } from './embedded/rules.ts';

export interface GenerateOptions {
  pack: string;
  seed: number;
  count: number;
  onProgress(this: void, admitted: number): void;
}

/** A mutant with its verdict. */
export interface TriedMutant {
  defect: PackedDefect;
  verdict: EmbeddedVerdict;
}

/** Tries mutants until `count` are admitted or none is left, and returns those tried. Thread timing cannot change them. */
export async function generate(app: App, { pack, seed, count, onProgress }: GenerateOptions): Promise<TriedMutant[]> {
  const mutants = mutantsOf(app, seed);
  let admitted = 0;
  const verdicts = await onAllCores<MutantJob, EmbeddedVerdict>(
    'orchestrator/admission/embedded/mutant-worker',
    mutants.map((mutant) => ({ app: refOf(app), pack, mutant })),
    (verdict) => onProgress(Math.min(count, (admitted += Number(verdict.admitted)))),
    () => admitted >= count,
  );
  const judged = verdicts.map((verdict, index) => ({ defect: must(mutants[index], 'mutant'), verdict }));
  const last = judged.filter(({ verdict }) => verdict.admitted)[count - 1];
  return last ? judged.slice(0, judged.indexOf(last) + 1) : judged;
}
