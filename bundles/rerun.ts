import { z } from 'zod';
import { InputError } from '../common/errors.ts';

const stagesSchema = z.object({ correlated: z.boolean(), localized: z.boolean(), repaired: z.boolean() });

/** The part of a config that makes a run a rerun: up to the hand-over, its inputs are those of another run, its parent. */
export const rerunSchema = z.object({
  /** `name` is that of the bundle's file, without its folder. */
  parent: z.object({ name: z.string(), evidenceSha256: z.string(), agent: z.string() }),
  handOverMs: z.number().nonnegative(),
  /** The first invocation that the rerun's own agent gets. */
  firstInvocation: z.number().int().positive(),
  /** The faults that it judges, each with the parent's verdict. That is null if the parent left the fault out. */
  faults: z.array(z.object({ id: z.string(), before: stagesSchema.nullable() })),
  /** The agent began without the parent's workspace. */
  emptyWorkspace: z.literal(true).optional(),
});
export type Rerun = z.infer<typeof rerunSchema>;

/** Reads the field from a manifest's config. It is undefined for a whole run. */
export function rerunIn(config: Readonly<Record<string, unknown>>, bundlePath: string): Rerun | undefined {
  const { data, error } = rerunSchema.optional().safeParse(config.rerun);
  if (error) throw new InputError(`${bundlePath}: its config has a field rerun that cannot be read`);
  return data;
}
