import { z } from 'zod';
import { prometheusSchema } from '../prometheus/spec.ts';

/** A user's own application, as its app.yaml describes it. `${NAME}` in a text stands for a variable, which may be secret. */

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet'] as const;
export const OPT_IN = { label: 'marathon-sre/allow-faults', value: 'true' };

const ms = z.number().nonnegative();
const texts = z.record(z.string(), z.string());

const workloadSchema = z.object({
  /** The service's name, as the agent sees it. */
  name: z.string(),
  kind: z.enum(WORKLOAD_KINDS),
  /** The name of the Deployment or StatefulSet. */
  object: z.string(),
  /** By default, the one that kubectl would choose in the template. */
  container: z.string().optional(),
  calls: z.array(z.string()),
  /** Neither faults nor the agent may change this workload. */
  excluded: z.boolean(),
  /** Its pods hold data, so nothing replaces them. */
  keepPods: z.boolean(),
});
export type WorkloadSpec = z.infer<typeof workloadSchema>;

const stepSchema = z.object({
  method: z.string(),
  url: z.string(),
  headers: texts,
  /** `user:password` */
  login: z.string().optional(),
  json: z.unknown().optional(),
  body: z.string().optional(),
  /** The statuses that count as success. By default, any below 400. */
  statuses: z.array(z.number()).optional(),
  contains: z.array(z.string()),
  /** What the answer's JSON must have, by dotted path. */
  fields: texts,
  /** For later steps: the dotted path of each name's value. */
  save: texts,
  slowAfterMs: ms,
});
export type Step = z.infer<typeof stepSchema>;

const journeySchema = z.object({ name: z.string(), weight: z.number().positive(), steps: z.array(stepSchema) });
export type JourneySpec = z.infer<typeof journeySchema>;

export const userAppSpecSchema = z.object({
  name: z.string(),
  namespace: z.string(),
  entry: z.string(),
  workloads: z.array(workloadSchema),
  journeys: z.array(journeySchema),
  journeysPerSecond: z.number().positive(),
  /** A rollout fails if its pods take longer than this to become ready. */
  readyWithinMs: ms,
  alertsWithinMs: ms,
  prometheus: prometheusSchema.optional(),
  safety: z.object({ minHealth: z.number(), forMs: ms, restoreAfterMs: ms, webhook: z.string().optional() }),
});
export type UserAppSpec = z.infer<typeof userAppSpecSchema>;

export type Variables = Readonly<Record<string, string>>;

const VARIABLE = /\$\{(\w+)\}/g;

export function variablesIn(value: unknown): string[] {
  return [...new Set([...JSON.stringify(value ?? null).matchAll(VARIABLE)].map(([, name = '']) => name))];
}

export function withVariables<T>(value: T, variables: Variables): T {
  return mapTexts(value, (text) => text.replace(VARIABLE, (whole, name: string) => variables[name] ?? whole));
}

/** A copy of plain data, with every text changed. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  const json = JSON.stringify({ value }, (_, each: unknown) => (typeof each === 'string' ? change(each) : each));
  return (JSON.parse(json) as { value: T }).value;
}
