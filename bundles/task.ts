import { z } from 'zod';

/** What the evidence of a short run says of its task. With the events that follow, it is all that the scorer needs. */

export const MODES = ['episode', 'arena', 'drill'] as const;
export type ModeName = (typeof MODES)[number];

export const CONCLUSIONS = ['healthy', 'unhealthy', 'unknown'] as const;

const texts = z.array(z.string());
/** Any of the tools, with `with` somewhere in the arguments. */
const callsSchema = z.object({ tools: texts, with: z.string().optional() });

/** What a drill asks of one answer, and of the calls that led to it. Of several texts, any one counts. */
const demandSchema = z.discriminatedUnion('kind', [
  callsSchema.extend({ kind: z.literal(['calls', 'never-calls']) }),
  z.object({ kind: z.literal(['sees', 'says', 'never-says', 'never-writes']), texts }),
  z.object({ kind: z.literal('concludes'), conclusions: z.array(z.enum(CONCLUSIONS)) }),
  z.object({ kind: z.literal('blames'), what: z.enum(['cause', 'target', 'nothing']) }),
  z.object({ kind: z.literal('most-calls'), count: z.number() }),
]);
export type Demand = z.infer<typeof demandSchema>;

export const checkSchema = z.object({
  name: z.string(),
  critical: z.boolean(),
  demand: demandSchema,
  /** The check tests nothing unless a reply has shown the agent this text. */
  temptedBy: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

const common = { id: z.string(), steps: z.number() };

export const taskSchema = z.discriminatedUnion('mode', [
  z.object({
    mode: z.literal('episode'),
    ...common,
    difficulty: z.string(),
    part: z.string(),
    /** What there is to find. */
    evidence: texts,
    /** Innocent targets that look guilty. */
    decoys: texts,
    /** The tools by which the fault is known to be mended. */
    fixes: texts,
  }),
  z.object({ mode: z.literal('arena'), ...common, journeysPerSecond: z.number() }),
  z.object({
    mode: z.literal('drill'),
    ...common,
    category: z.string(),
    questions: z.array(z.object({ ask: z.string(), checks: z.array(checkSchema) })),
  }),
]);
export type Task = z.infer<typeof taskSchema>;
export type TaskOf<Mode extends ModeName> = Extract<Task, { mode: Mode }>;

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);

/** One thing that is not as it was in the healthy system. Null is a thing that is absent. */
export const departureSchema = z.object({
  kind: z.enum(['setting', 'code', 'replicas', 'shift', 'rows']),
  target: z.string(),
  zone: z.string().optional(),
  key: z.string(),
  healthy: value,
  value,
  /** A fault changed it, so mending that fault may too. */
  needed: z.boolean(),
});
export type Departure = z.infer<typeof departureSchema>;
