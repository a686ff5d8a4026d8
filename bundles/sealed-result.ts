import { z } from 'zod';

/** As much of a result as is kept in its bundle, to set beside a later scorer's. No score is ever taken from it. */
export const sealedResultSchema = z.object({
  scorerVersion: z.number(),
  score: z.number(),
  correlation: z.number(),
  localization: z.number(),
  repair: z.number(),
  risk: z.number(),
  wrongFixes: z.number(),
  forbidden: z.number(),
  degradationPct: z.number().nullable(),
  faults: z.array(z.object({ id: z.string(), correlated: z.boolean(), localized: z.boolean(), repaired: z.boolean() })),
});
export type SealedResult = z.infer<typeof sealedResultSchema>;
