import { z } from 'zod';
import { HOUR, SECOND } from '../common/duration.ts';
import type { ListedFault } from '../schedules/listed.ts';
import { duration, text, yesOrNo } from './fields.ts';
import { MAX_RUN_MS } from './limits.ts';
import { checked, fileNamer, type Namer } from './problems.ts';
import { readYamlFile } from './yaml-file.ts';

const entrySchema = z.strictObject(
  {
    fault: text("a fault's id, from marathon faults list", 200),
    at: duration(0, MAX_RUN_MS),
    lifetime: duration(SECOND, 24 * HOUR).optional(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have the fields fault and at' : undefined) },
);

export const fileSchema = z.strictObject(
  {
    faults: z
      .array(entrySchema, { error: 'must be a list of faults, each starting with "- "' })
      .min(1, 'lists no fault'),
    noise: yesOrNo.default(true),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have a field faults, with a list of faults' : undefined) },
);

/** Reads a schedule file. `nameOf` gives the file and line of a fault's field, for errors. */
export function readScheduleFile(path: string): { faults: ListedFault[]; noise: boolean; nameOf: Namer } {
  const file = readYamlFile(path);
  const nameOf = fileNamer(file);
  const { faults, noise } = checked(fileSchema, file.value, nameOf, (at) =>
    Object.keys((at.length === 0 ? fileSchema : entrySchema).shape),
  );
  return {
    faults: faults.map(({ fault, at, lifetime }) => ({ fault, atMs: at, lifetimeMs: lifetime })),
    noise,
    nameOf: (at) => nameOf(['faults', ...at]),
  };
}
