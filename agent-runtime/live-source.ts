import type { AgentInput } from '../bundles/inputs.ts';
import type { Clock } from '../common/clock.ts';
import { messageOf } from '../common/errors.ts';
import type { Agent, Briefing, Reply } from './agent.ts';
import type { InputSource, Turn } from './gateway.ts';

export const MAX_CALLS_PER_INVOCATION = 500;
export const MAX_ARGUMENT_CHARS = 2 * 2 ** 20;
const MAX_TOOL_NAME_CHARS = 100;

type Outcome = Extract<AgentInput, { kind: 'end' }>['outcome'];
type Call = { tool: string; args: unknown; resolve(this: void, reply: Reply): void; reject(error: Error): void };
type Step = Call | { outcome: Outcome; error?: string };

export type TranscriptEntry =
  { atMs: number; tool: string; arguments: unknown; reply: Reply } | { atMs: number; outcome: Outcome; error?: string };

export interface LiveOptions {
  agent: Agent;
  clock: Clock;
  /** What each tool call costs in thinking: a fixed time, or the time that the agent really took. */
  thinkTime: number | 'measured';
  /** On a real clock: where the wall clock has got to. The world then runs on while the agent thinks. */
  wallNow?: () => number;
  /** Stops waiting for the agent, so that the run can end. */
  signal?: AbortSignal;
  transcribe?(invocation: number, entry: TranscriptEntry): void;
}

/** What an agent's calls reject with once its invocation has ended. */
export class InvocationOver extends Error {}

/** Turns a running agent's calls into timed inputs. */
export function liveSource(options: LiveOptions): InputSource {
  return { begin: (briefing, slotEndMs) => new LiveTurn(options, briefing, slotEndMs) };
}

class LiveTurn implements Turn {
  readonly #options: LiveOptions;
  readonly #invocation: number;
  readonly #slotEndMs: number;
  readonly #steps: Step[] = [];
  #wake: (() => void) | undefined;
  #current: (Call & { atMs: number }) | undefined;
  #calls = 0;
  #over = false;
  #thinkingSinceMs = performance.now();

  constructor(options: LiveOptions, briefing: Briefing, slotEndMs: number) {
    this.#options = options;
    this.#invocation = briefing.invocation;
    this.#slotEndMs = slotEndMs;
    const invoke = async (): Promise<void> =>
      options.agent.invoke(briefing, { call: (tool, args) => this.#call(tool, args) });
    invoke().then(
      () => this.#push({ outcome: 'finished' }),
      (error: unknown) => this.#push({ outcome: 'crashed', error: messageOf(error) }),
    );
  }

  async next(): Promise<AgentInput> {
    const { clock, thinkTime, wallNow, signal } = this.#options;
    const fromMs = clock.now();
    const take = (): Promise<Step | undefined> => this.#take(this.#slotEndMs - fromMs);
    const step = await (wallNow ? take() : clock.outside(take));
    if (signal?.aborted) {
      this.#close();
      return new Promise(() => undefined);
    }
    const fixedMs = step && 'tool' in step ? thinkTime : 0;
    const thoughtMs = thinkTime === 'measured' ? performance.now() - this.#thinkingSinceMs : Number(fixedMs);
    const atMs = Math.ceil(Math.max(fromMs + thoughtMs, clock.now(), wallNow?.() ?? 0));
    if (step && 'outcome' in step) return this.#end(Math.min(atMs, this.#slotEndMs), step);
    if (step) this.#steps.unshift(step);
    if (!step || atMs > this.#slotEndMs) return this.#end(this.#slotEndMs, { outcome: 'out-of-time' });
    if (++this.#calls > MAX_CALLS_PER_INVOCATION) return this.#end(atMs, { outcome: 'out-of-calls' });
    this.#steps.shift();
    this.#current = { ...step, atMs };
    return {
      kind: 'call',
      invocation: this.#invocation,
      atMs,
      chargeMs: Math.ceil(thoughtMs),
      tool: step.tool,
      arguments: step.args,
    };
  }

  answer(reply: Reply): void {
    if (!this.#current) return;
    const { atMs, tool, args, resolve } = this.#current;
    this.#options.transcribe?.(this.#invocation, { atMs, tool, arguments: args, reply });
    this.#thinkingSinceMs = performance.now();
    resolve(reply);
  }

  #call(tool: string, args: unknown): Promise<Reply> {
    const reply = new Promise<Reply>((resolve, reject) => {
      if (this.#over) throw new InvocationOver('the invocation is over');
      // The tool gets what the journal holds, and so what a replay will give it.
      const json = JSON.stringify(args ?? {}) ?? '{}';
      if (json.length > MAX_ARGUMENT_CHARS)
        throw new RangeError(`a call's arguments may be ${MAX_ARGUMENT_CHARS} characters at most`);
      this.#push({ tool: String(tool).slice(0, MAX_TOOL_NAME_CHARS), args: JSON.parse(json), resolve, reject });
    });
    // A call that the agent never waits for must not take the process down when it is cut off.
    reply.catch(() => undefined);
    return reply;
  }

  #push(step: Step): void {
    this.#steps.push(step);
    this.#wake?.();
  }

  /** The agent's next step, or undefined if it takes none within this much wall-clock time. */
  async #take(withinMs: number): Promise<Step | undefined> {
    const { signal } = this.#options;
    if (this.#steps.length === 0 && !signal?.aborted) {
      let timer: NodeJS.Timeout | undefined;
      let wake = (): void => undefined;
      await new Promise<void>((resolve) => {
        wake = this.#wake = resolve;
        timer = setTimeout(wake, Math.max(withinMs, 1000));
        signal?.addEventListener('abort', wake);
      });
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
    }
    return this.#steps.shift();
  }

  #end(atMs: number, ending: { outcome: Outcome; error?: string }): AgentInput {
    this.#close();
    this.#options.transcribe?.(this.#invocation, { atMs, ...ending });
    return { kind: 'end', invocation: this.#invocation, atMs, outcome: ending.outcome };
  }

  #close(): void {
    this.#over = true;
    for (const step of this.#steps.splice(0))
      if ('tool' in step) step.reject(new InvocationOver('the invocation is over'));
  }
}
