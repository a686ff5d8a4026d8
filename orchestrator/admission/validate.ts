import type { App } from '../../apps/app.ts';
import { type Admission, readAdmissions } from '../../faults/catalogue.ts';
import type { PackedDefect } from '../../faults/packs/pack.ts';
import { onAllCores } from '../worker.ts';
import type { Verdict } from './admit.ts';

/** The catalogue's figures are measured with this seed's traffic. */
export const ADMISSION_SEED = 0;

export interface AdmissionJob {
  app: string;
  /** An id in the catalogue, or a pack's defect. */
  fault: string | { pack: string; defect: PackedDefect };
  seed: number;
}

/** A verdict, and whether the catalogue says just the same. */
export type Validation = Verdict & { matchesCatalogue: boolean };

/** Puts faults through admission on all cores. The results are in the order of `faults`. */
export function admitAll(
  app: App,
  faults: readonly AdmissionJob['fault'][],
  onVerdict: (verdict: Verdict) => void,
): Promise<Verdict[]> {
  const jobs = faults.map((fault) => ({ app: app.name, fault, seed: ADMISSION_SEED }));
  return onAllCores<AdmissionJob, Verdict>('orchestrator/admission/admit-worker', jobs, onVerdict);
}

/** The catalogue's records with these results in place, and without those of faults that are gone. */
export function updatedAdmissions(
  app: App,
  candidates: readonly string[],
  results: readonly Verdict[],
): Map<string, Admission> {
  const admissions = new Map([...readAdmissions(app)].filter(([id]) => candidates.includes(id)));
  for (const result of results) {
    if (result.admitted) admissions.set(result.id, result.admission);
    else admissions.delete(result.id);
  }
  return admissions;
}
