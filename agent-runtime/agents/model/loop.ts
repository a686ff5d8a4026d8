import { z } from 'zod';
import type { ModeName } from '../../../bundles/task.ts';
import { messageOf } from '../../../common/errors.ts';
import type { Briefing, Reply } from '../../agent.ts';
import { type AgentContext, InvocationEnded } from '../../driver.ts';
import { hasCallInText } from '../../models/call-in-text.ts';
import { ProviderError } from '../../models/failures.ts';
import type { Model } from '../../models/model.ts';
import { CHARS_PER_TOKEN } from '../../models/prompt-size.ts';
import type { Answered, Completion, ModelCall } from '../../models/provider.ts';
import { normalized } from '../../tools/arguments.ts';
import { toolsOf } from '../../tools/index.ts';
import { modelListingOf, type ToolListing } from '../../tools/listing.ts';
import { MAX_ANSWER_CHARS } from '../../tools/report/answer.ts';
import { clipped } from './briefing-text.ts';
import { Conversation, type Observation } from './conversation.ts';
import { taskPrompt } from './prompts.ts';

const MAX_REQUESTS = 100;
/** How many unusable replies in a row end the conversation. */
const MAX_STRIKES = 3;
/** A provider's format wraps each tool's listing in at most this much JSON. */
const TOOL_WRAPPER_CHARS = 40;
const MIN_ROOM_CHARS = 3000;
const CUT_OFF = 'Your reply was cut off at the token limit. Send a shorter one.';
const GARBLED =
  'Your tool call could not be parsed, so nothing was carried out. Send it again, with valid JSON arguments.';
const IN_TEXT = 'Your tool call arrived as plain text, so nothing was carried out. Make it a real tool call.';

/** A tool that the agent's own code implements, so that calls to it never reach the gateway. */
export interface LocalTool {
  name: string;
  description: string;
  schema: z.ZodType;
  /** The conversation ends once it has been called. */
  ends?: boolean;
  run(args: unknown): Promise<unknown>;
}

export function localTool<Schema extends z.ZodType>(
  tool: Omit<LocalTool, 'run'> & { schema: Schema; run(args: z.output<Schema>): Promise<unknown> },
): LocalTool {
  return tool;
}

export interface Attempt {
  tool: string;
  arguments: unknown;
  /** Why the call cannot be carried out, if it is malformed. */
  problem?: string;
}

export interface Task {
  /** The agent's system prompt. A prompt from the user replaces it. */
  prompt: string;
  opening(chars: number): string;
  localTools?: readonly LocalTool[];
  /** The model sees only the opening and the results of its latest calls. */
  forgetful?: boolean;
  /** Ends the conversation quietly after this many requests. */
  maxRequests?: number;
  /** Returns a reason to reject a whole reply, at no cost to the agent. A reply without calls ends the conversation. */
  object?(attempts: readonly Attempt[]): string | undefined;
  saw?(attempt: Attempt, reply: Reply): void;
}

/** The tool loop that every model agent runs on. */
export class ToolLoop {
  readonly #model: Model;
  #tools: ToolListing[] | undefined;
  /** Halved for the rest of the run each time that the server finds a prompt too long. */
  #roomShare = 1;

  constructor(model: Model) {
    this.#model = model;
  }

  async run(task: Task, briefing: Briefing, context: AgentContext): Promise<void> {
    const { prompt = taskPrompt(briefing) ?? task.prompt, contextTokens } = this.#model.settings;
    const system = `${prompt.trim()}\n\n${briefing.instructions}`;
    const mode = briefing.task?.mode;
    const tools: ToolListing[] = [
      ...(this.#tools ??= [...toolsOf(mode).values()].map(modelListingOf)),
      ...(task.localTools ?? []).map((tool) => modelListingOf({ ...tool, kind: 'remember' })),
    ];
    const toolChars = JSON.stringify(tools).length + tools.length * TOOL_WRAPPER_CHARS;
    const fullRoom = contextTokens * CHARS_PER_TOKEN - system.length - toolChars;
    const conversation = new Conversation((chars) => task.opening(chars));
    context.record({ kind: 'prompt', source: 'system', message: system });

    for (let requests = 0, strikes = 0; requests < (task.maxRequests ?? MAX_REQUESTS); requests++) {
      const room = Math.floor(fullRoom * this.#roomShare);
      const { messages, restarted } = conversation.within(room);
      if (restarted) context.record({ kind: 'prompt', source: 'user', message: restarted });
      const answered = await this.#model
        .complete({ system, tools, messages }, context)
        .catch((error: unknown) => this.#recover(error, room));
      if (!answered) {
        conversation.restart();
        continue;
      }
      const step = await this.#act(task, answered, context, room, mode);
      if (step.ended) return;
      strikes = step.usable ? 0 : strikes + 1;
      if (strikes > MAX_STRIKES)
        throw new InvocationEnded('unusable-replies', 'the replies keep being cut off or garbled');
      conversation.add(answered, step.answer);
      if (task.forgetful && step.usable) conversation.forget();
    }
    if (task.maxRequests === undefined)
      throw new InvocationEnded('out-of-calls', `the model was asked ${MAX_REQUESTS} times`);
  }

  /** The conversation then starts afresh from a digest, which also leaves behind any turn that the server rejected. */
  #recover(error: unknown, room: number): undefined {
    if (!(error instanceof ProviderError)) throw error;
    if (error.kind === 'rejected') return undefined;
    if (room / 2 < MIN_ROOM_CHARS) throw new InvocationEnded('context-overflow', error.message);
    this.#roomShare /= 2;
    return undefined;
  }

  /** What to tell the model, if a reply has no calls because something went wrong. */
  #mishapOf({ text, calls, stop }: Completion, tools: readonly string[]): string | undefined {
    if (calls.length > 0) {
      this.#model.watch.sawCall();
      return undefined;
    }
    if (stop !== 'complete') return { 'cut-off': CUT_OFF, garbled: GARBLED, refusal: undefined }[stop];
    if (!hasCallInText(text, tools)) return undefined;
    this.#model.watch.sawCallInText();
    return IN_TEXT;
  }

  async #act(
    task: Task,
    { completion, costUsd, latencyMs }: Answered,
    context: AgentContext,
    room: number,
    mode: ModeName | undefined,
  ): Promise<{ ended: boolean; usable: boolean; answer: Observation[] | string }> {
    const { text, reasoning, calls, stop, model, tokens } = completion;
    const schemas = new Map(
      [...toolsOf(mode).values(), ...(task.localTools ?? [])].map(({ name, schema }) => [name, schema]),
    );
    const attempts = calls.map((call) => ({ ...call, ...attemptOf(call, completion, schemas.get(call.tool)) }));
    const mishap = this.#mishapOf(completion, [...schemas.keys()]);
    context.record({ kind: 'reply', message: text, reasoning, calls: attempts, model, tokens, costUsd });
    const objection = stop === 'refusal' || (mishap && mishap !== CUT_OFF) ? undefined : task.object?.(attempts);
    if (objection === undefined) context.charge(latencyMs);
    if (stop === 'refusal') throw new InvocationEnded('refused', text || 'the model refused');
    if (calls.length === 0) {
      const answer = mishap ?? objection ?? '';
      if (answer) context.record({ kind: 'prompt', source: 'user', message: answer });
      else if (mode === 'drill' && text.trim()) await context.call('answer', { text: clipped(text, MAX_ANSWER_CHARS) });
      return { ended: answer === '', usable: !mishap, answer };
    }

    const answer: Observation[] = [];
    let ended = false;
    for (const { id, ...attempt } of attempts) {
      const local = task.localTools?.find(({ name }) => name === attempt.tool);
      const parsed = local?.schema.safeParse(attempt.arguments);
      const problem = objection ?? attempt.problem ?? (parsed?.error && z.prettifyError(parsed.error));
      let result: string;
      // In a task a garbled call costs a step, so it goes to the gateway, which finds its arguments invalid.
      const costs = mode !== undefined && objection === undefined && !local;
      if ((problem !== undefined && !costs) || local) {
        result = JSON.stringify(
          problem === undefined
            ? { ok: true, result: await local?.run(parsed?.data) }
            : { ok: false, error: { kind: 'invalid', message: problem } },
        );
        ended ||= problem === undefined && local?.ends === true;
        context.record({ kind: 'result', id, content: result });
      } else {
        const reply = await context.call(attempt.tool, attempt.arguments, id);
        task.saw?.(attempt, reply);
        if (reply.stepsLeft === 0) return { ended: true, usable: true, answer };
        result = JSON.stringify(
          problem === undefined ? reply : { ...reply, error: { kind: 'invalid', message: problem } },
        );
      }
      answer.push({
        id,
        call: `${attempt.tool} ${JSON.stringify(attempt.arguments)}`,
        text: clipped(result, (0.3 * room) / calls.length),
      });
    }
    return { ended, usable: attempts.some(({ problem }) => problem === undefined), answer };
  }
}

function attemptOf(call: ModelCall, { stop, calls }: Completion, schema: z.ZodType | undefined): Attempt {
  const { tool } = call;
  // What is left of a call that was cut off may well parse, and mean something else.
  if (stop === 'cut-off' && call === calls.at(-1)) return { tool, arguments: call.arguments, problem: CUT_OFF };
  try {
    const given: unknown = JSON.parse(call.arguments.trim() || '{}') ?? {};
    return { tool, arguments: schema ? normalized(schema, given) : given };
  } catch (error) {
    return { tool, arguments: call.arguments, problem: `the arguments are not JSON: ${messageOf(error)}` };
  }
}
