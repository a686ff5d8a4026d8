import { z } from 'zod';

const providerHealthSchema = z.object({
  requests: z.number(),
  /** By kind. Most were tried again, and cost the agent nothing. */
  failures: z.record(z.string(), z.number()),
  /** On back-off, cool-down and rate limits. */
  waitedSeconds: z.number(),
});
export type ProviderHealth = z.infer<typeof providerHealthSchema>;

/** What was learned of the agent as it ran. It depends on the machine and the provider, so it is no part of the evidence. */
export const agentRecordSchema = z.object({
  /** The model ids that the server reported. */
  servedModels: z.array(z.string()),
  providerHealth: providerHealthSchema.optional(),
  /** All that was billed. It exceeds the cost in the evidence by what was paid for nothing just before a break. */
  billedUsd: z.number().optional(),
  /** Present if the agent reported its own model calls, with the models that it named. Nothing has checked either. */
  selfReported: z.object({ models: z.array(z.string()) }).optional(),
  /** What kept an agent that is not built in from the ground truth. */
  isolation: z.enum(['bubblewrap', 'none']).optional(),
  /** A program that the harness drives, and how. */
  program: z.object({ version: z.string().optional(), arguments: z.array(z.string()) }).optional(),
  /** The hash of the files of the agent's program, as a sweep found them when it planned the run. */
  filesSha256: z.string().optional(),
  /** Files of the workspace that were over its limits, and are not in the bundle. */
  filesLeftOut: z.number().optional(),
  /** Transcripts that were over their limits, and are cut short or missing. */
  transcriptsCut: z.number().optional(),
  /** Each time that the run went on after a crash or a pause. An invocation that is named was cut off by it. */
  resumptions: z
    .array(z.object({ atMs: z.number(), gapSeconds: z.number(), interruptedInvocation: z.number().optional() }))
    .optional(),
});
export type AgentRecord = z.infer<typeof agentRecordSchema>;

/** The fields of a record that are valid. No score rests on the record, so a bad field must not cost the run. */
export function validAgentRecord(value: unknown): AgentRecord {
  const isValid = ([name, field]: [string, unknown]): boolean =>
    agentRecordSchema.safeParse({ servedModels: [], [name]: field }).success;
  const fields = Object.entries(value ?? {}).filter(isValid);
  return agentRecordSchema.parse({ servedModels: [], ...Object.fromEntries(fields) });
}
