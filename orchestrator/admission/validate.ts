import { availableParallelism } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import type { App } from '../../apps/app.ts';
import { type Admission, readAdmissions } from '../../faults/catalogue.ts';
import { JobWorker } from '../worker.ts';
import type { Verdict } from './admit.ts';

/** The catalogue's figures are measured with this seed's traffic. */
export const ADMISSION_SEED = 0;

export interface AdmissionJob {
  app: string;
  fault: string;
  seed: number;
}

/** A verdict, and whether the catalogue says just the same. */
export type Validation = Verdict & { matchesCatalogue: boolean };

/** Puts faults through admission on all cores. The results are in the order of `faults`. */
export async function validate(
  app: App,
  faults: readonly string[],
  onResult: (result: Validation) => void,
): Promise<Validation[]> {
  const recorded = readAdmissions(app);
  const results: Validation[] = [];
  const queue = faults.entries();
  const workers = Array.from(
    { length: Math.min(availableParallelism(), faults.length) },
    () => new JobWorker<AdmissionJob, Verdict>('admission/admit-worker'),
  );
  const drain = async (worker: (typeof workers)[number]): Promise<void> => {
    for (const [index, fault] of queue) {
      const verdict = await worker.run({ app: app.name, fault, seed: ADMISSION_SEED });
      const measured = verdict.admitted ? verdict.admission : undefined;
      const result = { ...verdict, matchesCatalogue: isDeepStrictEqual(measured, recorded.get(fault)) };
      results[index] = result;
      onResult(result);
    }
  };
  try {
    await Promise.all(workers.map(drain));
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
  return results;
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
