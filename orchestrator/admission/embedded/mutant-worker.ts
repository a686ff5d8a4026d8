import { serviceFolder } from '../../../apps/app.ts';
import { type AppRef, appOf } from '../../../apps/index.ts';
import { applyEdits } from '../../../changes/edits.ts';
import { Gates } from '../../../changes/gates.ts';
import { changeNamed } from '../../../changes/library.ts';
import type { Mutant } from '../../../faults/packs/mutants.ts';
import { packedFault } from '../../../faults/packs/pack.ts';
import { ownEngine } from '../../../venues/runtime/own-engine.ts';
import { serveJobs } from '../../worker.ts';
import { ADMISSION_SEED } from '../verdict.ts';
import { admit, type EmbeddedVerdict } from './rules.ts';

export interface MutantJob {
  app: AppRef;
  pack: string;
  mutant: Mutant;
}

// A mutant may drop a promise that later rejects. A run's sandbox ignores such a rejection, so this thread does too.
process.on('unhandledRejection', () => undefined);

serveJobs(async ({ app: ref, pack, mutant }: MutantJob): Promise<EmbeddedVerdict> => {
  const app = appOf(ref);
  const fault = { ...packedFault(app, pack, mutant), runsNatively: true };
  const path = serviceFolder(app, mutant.service) + mutant.file;
  const { tree } = applyEdits(
    { ...app.files, ...(mutant.change && changeNamed(app, mutant.service, mutant.change).after) },
    mutant.edits.map((edit) => ({ kind: 'text', path, ...edit })),
  );
  // Most mutants fail a gate, which is much cheaper to find out than by playing them.
  const failure = await new Gates(app).check(tree, mutant.service, ownEngine(app));
  return failure
    ? { id: fault.id, admitted: false, reason: `it fails ${failure.gate}` }
    : admit(app, fault, ADMISSION_SEED);
});
