import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { App } from '../apps/app.ts';
import type { Symptom } from '../bundles/evidence.ts';
import { PRODUCT_ROOT } from '../common/product.ts';
import type { Fault } from './fault.ts';
import { MECHANISMS } from './mechanisms.ts';

/** What admission measured of a fault, run alone. */
export interface Admission {
  /** Until the probe fails after injection, or fails again after a restart if that is longer. */
  onsetMs: number;
  firstAlertMs: number;
  footprint: Symptom[];
  /** A restart cures it, or hides it for a while. */
  restartHelps: boolean;
}

export type AdmittedFault = Fault & Admission;

const storedSchema = z.record(
  z.string(),
  z.object({
    onsetMs: z.number(),
    firstAlertMs: z.number(),
    restartHelps: z.boolean(),
    footprint: z.array(z.string()),
  }),
);

/** Every fault that the mechanisms give for an application, admitted or not. */
export function candidatesOf(app: App): Fault[] {
  return MECHANISMS.flatMap((mechanism) =>
    mechanism.faultsOf(app).map((site) => ({
      ...site,
      id: [mechanism.name, site.target, site.variant ?? []].flat().join('/'),
      family: mechanism.family,
      mechanism: mechanism.name,
      summary: mechanism.summary,
      touchesNodes: mechanism.touchesNodes ?? false,
    })),
  );
}

/** The faults that a schedule may use. */
export function catalogueOf(app: App): AdmittedFault[] {
  const admissions = readAdmissions(app);
  return candidatesOf(app).flatMap((fault) => {
    const admission = admissions.get(fault.id);
    return admission ? [{ ...fault, ...admission }] : [];
  });
}

export function readAdmissions(app: App): Map<string, Admission> {
  if (!existsSync(pathOf(app))) return new Map();
  const stored = storedSchema.parse(JSON.parse(readFileSync(pathOf(app), 'utf8')));
  const symptomOf = (text: string): Symptom => {
    const [rule = '', service = ''] = text.split('/');
    return { rule, service };
  };
  return new Map(
    Object.entries(stored).map(([id, each]) => [id, { ...each, footprint: each.footprint.map(symptomOf) }]),
  );
}

/** One line for each fault, so that a diff shows which changed. */
export function writeAdmissions(app: App, admissions: ReadonlyMap<string, Admission>): string {
  const lines = [...admissions]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, { onsetMs, firstAlertMs, restartHelps, footprint }]) => {
      const stored = {
        onsetMs,
        firstAlertMs,
        restartHelps,
        footprint: footprint.map(({ rule, service }) => `${rule}/${service}`),
      };
      return `  ${JSON.stringify(id)}: ${JSON.stringify(stored)}`;
    });
  writeFileSync(pathOf(app), `{\n${lines.join(',\n')}\n}\n`);
  return pathOf(app);
}

function pathOf(app: App): string {
  return join(PRODUCT_ROOT, 'faults', 'admitted', `${app.name}.json`);
}
