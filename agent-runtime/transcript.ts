import type { Outcome } from '../bundles/evidence.ts';
import { sum } from '../common/collections.ts';
import { PRODUCT_VERSION } from '../common/product.ts';
import type { Reply } from './agent.ts';
import type { Tokens } from './models/provider.ts';

/** Entries are written as the invocation runs, so that an interrupted invocation keeps its transcript. */
export type TranscriptEntry =
  | { kind: 'prompt'; source: 'system' | 'user'; message: string }
  | {
      kind: 'reply';
      message: string;
      reasoning?: string | undefined;
      calls?: { id: string; tool: string; arguments: unknown }[];
      model?: string | undefined;
      tokens?: Tokens | undefined;
      costUsd?: number | undefined;
    }
  /** A request to a model, as the agent itself tells it. */
  | {
      kind: 'reported';
      messages: ReportedMessage[];
      model: string | undefined;
      tokens: Tokens | undefined;
      costUsd: number | undefined;
    }
  /** A call that reached the gateway. It has an id if a reply asked for it. */
  | { kind: 'call'; id?: string | undefined; atMs: number; tool: string; arguments: unknown; reply: Reply }
  /** The answer to a call that the agent dealt with itself. */
  | { kind: 'result'; id: string; content: string }
  | { kind: 'output'; stream: 'stdout' | 'stderr'; text: string }
  | { kind: 'end'; atMs: number; outcome: Outcome; error?: string | undefined };

interface ReportedMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  reasoning?: string | undefined;
}

/** What someone who watches a run is shown: the transcript, the start of each invocation, and each line of output. */
export type Activity =
  | TranscriptEntry
  | { kind: 'start'; invocation: number; atMs: number }
  | { kind: 'line'; stream: 'stdout' | 'stderr'; text: string };

interface Step {
  source: 'system' | 'user' | 'agent';
  message: string;
  model_name?: string | undefined;
  reasoning_content?: string | undefined;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: { source_call_id: string; content: string }[] };
  metrics?:
    | { prompt_tokens?: number; completion_tokens?: number; cached_tokens?: number; cost_usd?: number | undefined }
    | undefined;
  llm_call_count?: number | undefined;
  extra?: object;
}

export interface Speaker {
  agent: string;
  model: string | undefined;
  /** The agent may use a model that the harness does not see. */
  opaque: boolean;
}

/** One invocation in the Agent Trajectory Interchange Format. */
export function trajectoryOf(session: string, speaker: Speaker, entries: readonly TranscriptEntry[]): object {
  const steps: Step[] = [];
  const observe = (id: string, content: string): void => {
    const step = steps.findLast(({ tool_calls }) => tool_calls?.some(({ tool_call_id }) => tool_call_id === id));
    if (step) (step.observation ??= { results: [] }).results.push({ source_call_id: id, content });
  };
  for (const entry of entries) {
    if (entry.kind === 'prompt') steps.push({ source: entry.source, message: entry.message });
    if (entry.kind === 'output') steps.push({ source: 'agent', message: entry.text, extra: { stream: entry.stream } });
    if (entry.kind === 'reply') steps.push(stepOf(entry));
    if (entry.kind === 'reported') steps.push(...reportedSteps(entry));
    if (entry.kind === 'result') observe(entry.id, entry.content);
    if (entry.kind !== 'call') continue;
    const { id = `call-${steps.length + 1}`, atMs } = entry;
    if (entry.id === undefined) {
      const llm_call_count = speaker.opaque ? undefined : 0;
      steps.push({
        source: 'agent',
        message: '',
        tool_calls: [callOf({ ...entry, id })],
        llm_call_count,
        extra: { atMs },
      });
    }
    observe(id, JSON.stringify(entry.reply));
  }
  const metrics = steps.flatMap((step) => step.metrics ?? []);
  const costs = metrics.flatMap(({ cost_usd }) => cost_usd ?? []);
  const totals = metrics.length > 0 && {
    total_prompt_tokens: sum(metrics.map((each) => each.prompt_tokens ?? 0)),
    total_completion_tokens: sum(metrics.map((each) => each.completion_tokens ?? 0)),
    total_cached_tokens: sum(metrics.map((each) => each.cached_tokens ?? 0)),
    total_cost_usd: costs.length === metrics.length ? sum(costs) : undefined,
  };
  const end = entries.find((entry) => entry.kind === 'end');
  return {
    schema_version: 'ATIF-v1.8',
    session_id: session,
    agent: { name: speaker.agent, version: PRODUCT_VERSION, model_name: speaker.model },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: { ...totals, total_steps: steps.length },
    extra: { outcome: end?.outcome, endedAtMs: end?.atMs, error: end?.error },
  };
}

function stepOf({
  message,
  reasoning,
  calls = [],
  model,
  tokens,
  costUsd,
}: Extract<TranscriptEntry, { kind: 'reply' }>): Step {
  return {
    source: 'agent',
    message,
    model_name: model,
    reasoning_content: reasoning || undefined,
    ...(calls.length > 0 && { tool_calls: calls.map(callOf) }),
    metrics: tokens && {
      prompt_tokens: tokens.input,
      completion_tokens: tokens.output,
      cached_tokens: tokens.cached,
      cost_usd: costUsd,
    },
    llm_call_count: 1,
  };
}

/** The usage goes with the model's answer, which is an empty one if the report does not end with it. */
function reportedSteps({ messages, ...usage }: Extract<TranscriptEntry, { kind: 'reported' }>): Step[] {
  const answer = messages.at(-1)?.role === 'assistant' ? messages.at(-1) : undefined;
  const before = (answer ? messages.slice(0, -1) : messages).map(
    ({ role, content, reasoning }): Step => ({
      source: role === 'assistant' ? 'agent' : role === 'system' ? 'system' : 'user',
      message: content,
      reasoning_content: role === 'assistant' ? reasoning : undefined,
      extra: { selfReported: true, role },
    }),
  );
  if (!answer && !usage.tokens && usage.costUsd === undefined) return before;
  const last = stepOf({ ...usage, kind: 'reply', message: answer?.content ?? '', reasoning: answer?.reasoning });
  const metrics = last.metrics ?? (usage.costUsd === undefined ? undefined : { cost_usd: usage.costUsd });
  return [...before, { ...last, metrics, extra: { selfReported: true, role: 'assistant' } }];
}

/** The format requires arguments to be an object, whatever the agent sent. */
function callOf({
  id,
  tool,
  arguments: args,
}: {
  id: string;
  tool: string;
  arguments: unknown;
}): NonNullable<Step['tool_calls']>[number] {
  const isObject = typeof args === 'object' && args !== null && !Array.isArray(args);
  return { tool_call_id: id, function_name: tool, arguments: isObject ? args : { malformed: args } };
}
