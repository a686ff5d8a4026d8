import { z } from 'zod';

/** The agent's part of a run's config. A bundle records all of it, so it holds no secret. */

const ms = z.number().nonnegative();

export const PROVIDERS = ['openai', 'anthropic', 'bedrock', 'vertex'] as const;
export const OPENAI_APIS = ['responses', 'chat'] as const;
export const ISOLATIONS = ['bubblewrap', 'none'] as const;

/** US dollars for a million tokens. */
const ratesSchema = z.object({
  input: z.number(),
  output: z.number(),
  cachedInput: z.number(),
  cacheWrite: z.number(),
  /** For a cache that lasts an hour. */
  cacheWrite1h: z.number().optional(),
});
export type Rates = z.infer<typeof ratesSchema>;

const priceSchema = ratesSchema.extend({
  /** The rates of a whole request whose prompt is longer than `aboveTokens`, shortest first. */
  tiers: z.array(ratesSchema.extend({ aboveTokens: z.number() })).optional(),
});
export type Price = z.infer<typeof priceSchema>;

const pacingSchema = z.object({
  timeoutMs: ms,
  retries: z.number(),
  /** The pause before the first retry. It doubles for each further one. */
  backOffMs: ms,
  minIntervalMs: ms,
  requestsPerMinute: z.number().optional(),
  coolDownMs: ms,
  /** How many failures in a row bring on the cool-down. */
  coolDownAfter: z.number(),
});
export type Pacing = z.infer<typeof pacingSchema>;

/** The tools and the instructions take about half of this. */
export const MIN_CONTEXT_TOKENS = 16_000;

const modelSchema = z.object({
  provider: z.enum(PROVIDERS),
  name: z.string(),
  baseUrl: z.string().optional(),
  api: z.enum(OPENAI_APIS).optional(),
  /** The `api-version` of an Azure URL. */
  apiVersion: z.string().optional(),
  /** On Bedrock and Vertex AI. */
  region: z.string().optional(),
  /** On Vertex AI. */
  project: z.string().optional(),
  /** Fields of each request, as the provider names them. */
  options: z.record(z.string(), z.unknown()),
  /** Takes the place of the agent's own system prompt. */
  prompt: z.string().optional(),
  contextTokens: z.number(),
  price: priceSchema.optional(),
  maxCostUsd: z.number().optional(),
  pacing: pacingSchema,
});
export type ModelSettings = z.infer<typeof modelSchema>;

export const agentSettingsSchema = z.object({
  model: modelSchema.optional(),
  command: z.array(z.string()).optional(),
  /** The names of the variables that the agent's process is given. */
  agentEnv: z.array(z.string()).optional(),
  /** If absent, bubblewrap is used where it works. */
  isolation: z.enum(ISOLATIONS).optional(),
  /** Absolute paths that the sandbox also shows. */
  mounts: z.array(z.string()).optional(),
  /** A coding agent has its own shell. */
  shell: z.boolean().optional(),
  /** The model that files the agent's prose. */
  scribe: modelSchema.optional(),
  /** The limit on the cost that an agent with no `model` and no `scribe` reports of itself. */
  maxCostUsd: z.number().optional(),
  /** Where the gateway listens, and the name by which the agent reaches it. */
  gateway: z.object({ port: z.number(), listen: z.string(), host: z.string() }).partial().optional(),
  /** Prometheus can also be read at the gateway's root, with no token. */
  openPrometheus: z.boolean().optional(),
  /** A webhook's address, without its query or login. */
  url: z.string().optional(),
});
export type AgentSettings = z.infer<typeof agentSettingsSchema>;

/** The model that a run calls and pays for: the agent's, or else its scribe. */
export function billedModelOf({ model, scribe }: Pick<AgentSettings, 'model' | 'scribe'>): ModelSettings | undefined {
  return model ?? scribe;
}

/** What an agent needs and no bundle may hold. */
export interface Secrets {
  apiKey?: string | undefined;
  /** The values of `agentEnv`. */
  environment?: Readonly<Record<string, string>>;
  /** The variables that were given as NAME=VALUE, whose values cannot be looked up again. */
  typed?: readonly string[] | undefined;
  url?: string | undefined;
  /** The gateway's token, if the user chose it. */
  token?: string | undefined;
  /** The values that a user's app.yaml names. */
  variables?: Readonly<Record<string, string>> | undefined;
}
