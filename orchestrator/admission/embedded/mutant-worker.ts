import { serviceFolder } from '../../../apps/app.ts';
import { type AppRef, appOf } from '../../../apps/index.ts';
import { applyEdits } from '../../../changes/edits.ts';
import { Gates } from '../../../changes/gates.ts';
import { changeNamed } from '../../../changes/library.ts';
import { lintTrustedFile } from '../../../changes/lint.ts';
import type { Mutant } from '../../../faults/packs/mutants.ts';
import { packedFault } from '../../../faults/packs/pack.ts';
import { ownEngine } from '../../../venues/runtime/own-engine.ts';
import { serveJobs } from '../../worker.ts';
import { ADMISSION_SEED } from '../verdict.ts';
import { treeWith } from './bare-venue.ts';
import { admit, type EmbeddedVerdict } from './rules.ts';
import { failingShare } from './screen.ts';

export interface MutantJob {
  app: AppRef;
  pack: string;
  mutant: Mutant;
  /** A mutant that breaks a smaller share of its journeys is rejected without a trial. */
  leastShare: number;
}

/** A verdict has a `share` if that was too small for a trial. */
export type MutantVerdict = EmbeddedVerdict & { share?: number };

// A mutant may drop a promise that later rejects. A run's sandbox ignores such a rejection, so this thread does too.
process.on('unhandledRejection', () => undefined);

// Most mutants fail a gate or break no journey, and either is much cheaper to find out than by a trial.
serveJobs(async ({ app: ref, pack, mutant, leastShare }: MutantJob): Promise<MutantVerdict> => {
  const app = appOf(ref);
  const { service, change, file, edits } = mutant;
  const fault = { ...packedFault(app, pack, mutant), runsNatively: true };
  const rejected = (reason: string): EmbeddedVerdict => ({ id: fault.id, admitted: false, reason });
  const { tree } = applyEdits(
    change === undefined ? app.files : treeWith(app, changeNamed(app, service, change)),
    edits.map((edit) => ({ kind: 'text', path: serviceFolder(app, service) + file, ...edit })),
  );
  // The trial's pipeline lints the few that get so far in full.
  const failure = await new Gates(app).check(tree, service, ownEngine(app), lintTrustedFile);
  if (failure) return rejected(`it fails ${failure.gate}`);
  const share = await failingShare(app, tree, service).catch(() => undefined);
  if (share === undefined) return rejected('its service does not start');
  return share < leastShare ? { ...rejected('it breaks too few journeys'), share } : admit(app, fault, ADMISSION_SEED);
});
