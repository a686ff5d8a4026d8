import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { App } from '../apps/app.ts';
import { folderOf } from '../apps/folder.ts';
import type { FootprintEntry } from '../bundles/evidence.ts';
import { writeAtomically } from '../common/disk.ts';
import { HOUR } from '../common/duration.ts';
import { PRODUCT_ROOT } from '../common/product.ts';
import { checkSites } from './check-sites.ts';
import { type Fault, faultId } from './fault.ts';
import { MECHANISMS } from './mechanisms.ts';
import { listedSites } from './sites.ts';

/** What admission measured when it ran a fault alone. */
export interface Admission {
  /** The time from injection until the probe fails, or from a restart until it fails again if that is longer. */
  onsetMs: number;
  firstAlertMs: number;
  footprint: FootprintEntry[];
  /** A restart cures the fault, or hides it for a while. */
  restartHelps: boolean;
  /** For a code defect that slows users: the journey on which its probe failed most often. */
  slowJourney?: string | undefined;
}

export type AdmittedFault = Fault & Admission;

/**
 * An admission as it is stored. Each symptom is `rule/service` or `rule/service@journey`, followed by `/confined` if it
 * stays in the fault's zone.
 */
export const storedAdmissionSchema = z.object({
  onsetMs: z.number().min(0).max(HOUR),
  firstAlertMs: z.number().min(0).max(HOUR),
  restartHelps: z.boolean(),
  slowJourney: z.string().optional(),
  footprint: z.array(z.string()),
});
export type StoredAdmission = z.infer<typeof storedAdmissionSchema>;

export function toStoredAdmission(admission: Admission): StoredAdmission {
  const { onsetMs, firstAlertMs, restartHelps, slowJourney, footprint } = admission;
  const textOf = ({ rule, service, journey, confined }: FootprintEntry): string =>
    `${rule}/${service}${journey ? `@${journey}` : ''}${confined ? '/confined' : ''}`;
  return { onsetMs, firstAlertMs, restartHelps, ...(slowJourney && { slowJourney }), footprint: footprint.map(textOf) };
}

export function fromStoredAdmission({ footprint, ...rest }: StoredAdmission): Admission {
  const symptomOf = (text: string): FootprintEntry => {
    const [rule = '', place = '', flag] = text.split('/');
    const [service = '', journey] = place.split('@');
    return { rule, service, ...(journey && { journey }), ...(flag === 'confined' && { confined: true }) };
  };
  return { ...rest, footprint: footprint.map(symptomOf) };
}

/** Every fault that the mechanisms give for an application, admitted or not. */
export function candidatesOf(app: App): Fault[] {
  checkSites(app, listedSites(app));
  return MECHANISMS.flatMap((mechanism) =>
    mechanism.faultsOf(app).map((site) => ({
      ...site,
      id: faultId(mechanism.name, site),
      part: mechanism.part,
      family: mechanism.family,
      mechanism: mechanism.name,
      summary: mechanism.summary,
      touchesNodes: mechanism.touchesNodes ?? false,
    })),
  );
}

/** An application's admitted faults, which are all that a schedule may use. */
export function catalogueOf(app: App): AdmittedFault[] {
  const admissions = readAdmissions(app);
  return candidatesOf(app).flatMap((fault) => {
    const admission = admissions.get(fault.id);
    return admission ? [{ ...fault, ...admission }] : [];
  });
}

export function readAdmissions(app: App): Map<string, Admission> {
  const path = admissionsPathOf(app);
  const records = z
    .record(z.string(), storedAdmissionSchema)
    .parse(folderOf(app)?.admitted ?? (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}));
  return new Map(Object.entries(records).map(([id, each]) => [id, fromStoredAdmission(each)]));
}

export function writeAdmissions(app: App, admissions: ReadonlyMap<string, Admission>): void {
  writeAtomically(
    admissionsPathOf(app),
    jsonByLine([...admissions].map(([id, admission]) => [id, toStoredAdmission(admission)])),
  );
}

/** A JSON object with one sorted line for each fault, so that a diff shows which faults changed. */
export function jsonByLine(records: readonly (readonly [id: string, record: object])[]): string {
  const lines = records
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, record]) => `  ${JSON.stringify(id)}: ${JSON.stringify(record)}`);
  return `{\n${lines.join(',\n')}\n}\n`;
}

export function admissionsPathOf(app: App): string {
  return join(PRODUCT_ROOT, 'apps', app.name, 'faults', 'admitted.json');
}
