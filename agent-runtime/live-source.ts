import { setMaxListeners } from 'node:events';
import { type Outcome, type Usage, usageSchema } from '../bundles/evidence.ts';
import type { AgentInput, CallInput } from '../bundles/inputs.ts';
import { MIB } from '../bundles/limits.ts';
import type { Clock } from '../common/clock.ts';
import { sum } from '../common/collections.ts';
import { toSeconds } from '../common/duration.ts';
import { messageOf } from '../common/errors.ts';
import { isTooDeep, MAX_NESTING } from '../common/nesting.ts';
import { plural } from '../common/plural.ts';
import { type Briefing, InvocationOver, type Reply } from './agent.ts';
import { bounded } from './bound.ts';
import {
  type AgentContext,
  type AgentDriver,
  InvocationEnded,
  type JournalledReply,
  type PaidReply,
  type ProtocolCall,
} from './driver.ts';
import type { InputSource, Turn } from './gateway.ts';
import type { Site } from './protocols/names.ts';
import { type Redact, redacted } from './redaction.ts';
import { Stopwatch } from './stopwatch.ts';
import type { TranscriptEntry } from './transcript.ts';
import { totalUsage } from './usage.ts';

const MAX_CALLS_PER_INVOCATION = 500;
/** Calls of the protocols' own tools are counted apart, since one command may make many. */
const MAX_PROTOCOL_CALLS_PER_INVOCATION = 5000;
/** A client may say which of its requests continue a command, so only this many in a row are believed. */
const MAX_FURTHER_CALLS = 20;
/** How much of the result of a protocol's call the transcript keeps. */
const TRANSCRIBED_RESULT_CHARS = 4000;
export const MAX_ARGUMENT_CHARS = 2 * 2 ** 20;
/** Once a run's calls have had this many bytes of arguments, only small calls are taken, so that the agent can still act. */
const MAX_RUN_ARGUMENT_BYTES = 64 * MIB;
const SMALL_CALL_BYTES = 4096;
const MAX_TOOL_NAME_CHARS = 100;
/** Under a fixed think time the wall clock only stops an agent that hangs, and gives each step at least this long. */
const MIN_STEP_TIMEOUT_MS = 5000;
/**
 * On a real clock, an invocation that times out ends as `provider-down` if it lost this share of its budget to provider
 * failures.
 */
const OUTAGE_SHARE = 0.5;
/** An agent whose task is over has this long to finish, since some agents report their usage only as they exit. */
const FINISH_GRACE_MS = 30_000;

/** How a call came, if it came over a protocol. */
type Via = Omit<ProtocolCall, 'tool' | 'args'>;
type Call = {
  tool: string;
  args: unknown;
  bytes: number;
  id: string | undefined;
  via: Via | undefined;
  resolve(this: void, reply: Reply): void;
  reject(error: Error): void;
};
type Ending = { outcome: Outcome; error?: string };

export interface LiveOptions {
  agent: AgentDriver;
  clock: Clock;
  /** What each tool call costs in thinking: a fixed time, or the time that the agent really took. */
  thinkTime: number | 'measured';
  /**
   * On a real clock, the present wall time on the run's timeline. The world then keeps running while the agent thinks.
   */
  wallNow?: (() => number) | undefined;
  site?: Site | undefined;
  /** Stops waiting for the agent, so that the run can end. */
  signal?: AbortSignal | undefined;
  /** Applied to a call's arguments before the world or the journal sees them. */
  redact?: Redact;
  transcribe?(this: void, invocation: number, entry: TranscriptEntry): void;
  keep?(this: void, invocation: number, reply: JournalledReply): void;
  /** The calls of the invocations that were over before the run was resumed. They count towards its limit. */
  earlierCalls?: readonly CallInput[] | undefined;
  /**
   * The invocation that was open when the run was interrupted. While the agent repeats its calls, each takes effect at
   * its original time.
   */
  interrupted?: { invocation: number; calls: readonly CallInput[]; replies: readonly JournalledReply[] } | undefined;
}

/** Turns a running agent's calls into timed inputs. */
export function liveSource(options: LiveOptions): InputSource {
  const silent: Turn = { next: () => new Promise(() => undefined), answer: () => undefined };
  const sent = { bytes: sum((options.earlierCalls ?? []).map((call) => jsonBytes(call.arguments))) };
  return {
    begin: (briefing, slotEndMs) =>
      options.signal?.aborted ? silent : new LiveTurn(options, sent, briefing, slotEndMs),
  };
}

function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? {}));
}

class LiveTurn implements Turn {
  readonly #options: LiveOptions;
  /** The arguments of all of the run's calls so far. Its turns share the count. */
  readonly #sent: { bytes: number };
  readonly #invocation: number;
  #slotEndMs: number;
  readonly #budgetMs: number;
  readonly #steps: (Call | Ending)[] = [];
  readonly #thinking = new Stopwatch();
  readonly #over = new AbortController();
  readonly #endCallbacks: (() => Promise<unknown>)[] = [];
  #wake: (() => void) | undefined;
  #current: (Call & { atMs: number }) | undefined;
  #calls = 0;
  #protocolCalls = 0;
  #furtherCalls = 0;
  /** Whether the world waits for the agent's next step. */
  #waiting = false;
  #dismissed = false;
  #lostMs = 0;
  readonly #spent: Usage[] = [];
  readonly #earlier: { calls: CallInput[]; replies: PaidReply[] };

  constructor(options: LiveOptions, sent: { bytes: number }, briefing: Briefing, slotEndMs: number) {
    const { invocation, nowSeconds, alerts } = briefing;
    this.#options = options;
    this.#sent = sent;
    this.#invocation = invocation;
    this.#slotEndMs = slotEndMs;
    this.#budgetMs = slotEndMs - options.clock.now();
    const { calls = [], replies = [] } = options.interrupted?.invocation === invocation ? options.interrupted : {};
    this.#earlier = { calls: [...calls], replies: replies.filter((reply) => 'answered' in reply) };
    setMaxListeners(0, this.#over.signal);
    this.#record({
      kind: 'prompt',
      source: 'system',
      message: `Invocation ${invocation} at ${nowSeconds} s, with ${plural(alerts.length, 'alert')} so far`,
    });
    const invoke = async (): Promise<void> => options.agent.invoke(briefing, this.#context());
    invoke().then(
      () => this.#push({ outcome: 'finished' }),
      (error: unknown) =>
        this.#push({ outcome: error instanceof InvocationEnded ? error.outcome : 'crashed', error: messageOf(error) }),
    );
  }

  async next(): Promise<AgentInput> {
    const { clock } = this.#options;
    const fromMs = clock.now();
    const wallNow = this.#earlier.calls.length > 0 ? undefined : this.#options.wallNow;
    return wallNow ? this.#next(fromMs, wallNow) : clock.outside(() => this.#next(fromMs));
  }

  answer(reply: Reply): void {
    if (!this.#current) return;
    const { id, atMs, tool, args, via, resolve } = this.#current;
    const cut = via && !via.listed && reply.ok && bounded(reply.result, TRANSCRIBED_RESULT_CHARS);
    this.#record({ kind: 'call', id, atMs, tool, arguments: args, reply: { ...reply, ...cut } });
    this.#thinking.reset();
    resolve(reply);
  }

  dismiss(): void {
    this.#dismissed = true;
    this.#slotEndMs = Math.min(this.#slotEndMs, Math.ceil(this.#options.clock.now()) + FINISH_GRACE_MS);
  }

  async #next(fromMs: number, wallNow?: () => number): Promise<AgentInput> {
    const { clock, thinkTime, signal } = this.#options;
    this.#waiting = true;
    await this.#waitForStep(this.#slotEndMs - fromMs, wallNow);
    this.#waiting = false;
    const [step] = this.#steps;
    if (signal?.aborted) return this.#end(Math.ceil(clock.now()), { outcome: 'interrupted' });
    const call = step && 'tool' in step ? step : undefined;
    const { further = false, notBeforeMs = 0, listed = true } = call?.via ?? {};
    const fixedMs = call && !further ? thinkTime : 0;
    const repeated = this.#repeated(step);
    const thoughtMs = repeated?.chargeMs ?? (thinkTime === 'measured' ? this.#thinking.elapsedMs : Number(fixedMs));
    const atMs = repeated?.atMs ?? Math.ceil(Math.max(fromMs + thoughtMs, clock.now(), wallNow?.() ?? 0, notBeforeMs));
    if (step && 'outcome' in step) return this.#end(Math.min(atMs, this.#slotEndMs), step);
    if (this.#dismissed) return this.#end(Math.min(atMs, this.#slotEndMs), { outcome: 'finished' });
    if (!step || atMs > this.#slotEndMs) {
      const outage = wallNow && this.#lostMs > OUTAGE_SHARE * this.#budgetMs;
      return this.#end(this.#slotEndMs, { outcome: outage ? 'provider-down' : 'out-of-time' });
    }
    if (listed ? ++this.#calls > MAX_CALLS_PER_INVOCATION : ++this.#protocolCalls > MAX_PROTOCOL_CALLS_PER_INVOCATION)
      return this.#end(atMs, { outcome: 'out-of-calls' });
    this.#steps.shift();
    this.#sent.bytes += step.bytes;
    this.#current = { ...step, atMs };
    return {
      kind: 'call',
      invocation: this.#invocation,
      atMs,
      chargeMs: Math.ceil(thoughtMs),
      tool: step.tool,
      arguments: step.args,
      ...(!listed && { protocol: further ? 'further' : 'first' }),
    };
  }

  /**
   * The journalled call that this step repeats. After the first difference, the remaining journalled calls are dropped.
   */
  #repeated(step: Call | Ending | undefined): CallInput | undefined {
    const earlier = this.#earlier.calls.shift();
    const same = earlier && step && 'tool' in step && step.tool === earlier.tool;
    if (same && JSON.stringify(step.args) === JSON.stringify(earlier.arguments)) return earlier;
    this.#earlier.calls = [];
    return undefined;
  }

  #context(): AgentContext {
    return {
      signal: this.#over.signal,
      site: this.#options.site,
      nowMs: () => {
        const { clock, wallNow, thinkTime } = this.#options;
        return wallNow?.() ?? clock.now() + (thinkTime === 'measured' && this.#waiting ? this.#thinking.elapsedMs : 0);
      },
      request: ({ tool, args, ...via }) => this.#call(tool, args, undefined, this.#believed(via)),
      call: (tool, args, id) => this.#call(tool, args, id),
      record: (entry) => this.#record(entry),
      uncharged: (work) => {
        this.#thinking.pause();
        return work().finally(() => {
          this.#thinking.resume();
          this.#wake?.();
        });
      },
      charge: (ms) => {
        if (this.#options.thinkTime === 'measured') this.#thinking.charge(ms);
        this.#wake?.();
      },
      noteProviderDelay: (ms) => (this.#lostMs += ms),
      // Usage that is no number is counted as unknown, so that it cannot spoil the sum.
      spend: (usage) => this.#spent.push(usageSchema.safeParse(usage).data ?? { tokens: 0 }),
      journalReply: (reply) => this.#options.keep?.(this.#invocation, reply),
      nextJournalledReply: () => this.#earlier.replies.shift(),
      onEnd: (work) => this.#endCallbacks.push(work),
    };
  }

  #believed(via: Via): Via {
    if (via.notBeforeMs !== undefined) return via;
    this.#furtherCalls = via.further && this.#furtherCalls < MAX_FURTHER_CALLS ? this.#furtherCalls + 1 : 0;
    return { ...via, further: this.#furtherCalls > 0 };
  }

  #call(tool: string, args: unknown, id: string | undefined, via?: Via): Promise<Reply> {
    const { redact = String } = this.#options;
    const reply = new Promise<Reply>((resolve, reject) => {
      this.#over.signal.throwIfAborted();
      if (isTooDeep(args)) throw new RangeError(`a call's arguments may be nested ${MAX_NESTING} deep at most`);
      const json = JSON.stringify(args ?? {}) ?? '{}';
      if (json.length > MAX_ARGUMENT_CHARS)
        throw new RangeError(`a call's arguments may be ${MAX_ARGUMENT_CHARS} characters at most`);
      if (this.#steps.length > MAX_CALLS_PER_INVOCATION) throw new RangeError('too many calls are waiting');
      // The tool gets what the journal holds, and so what a replay will give it.
      const journalled: unknown = redacted(redact, JSON.parse(json));
      const bytes = jsonBytes(journalled);
      const name = redact(String(tool)).slice(0, MAX_TOOL_NAME_CHARS);
      if (!this.#hasRoomFor(bytes)) return resolve(this.#refuse(name, id));
      this.#push({
        tool: name,
        args: journalled,
        bytes,
        id,
        via,
        resolve,
        reject,
      });
    });
    // A call that the agent never waits for must not take the process down when it is cut off.
    reply.catch(() => undefined);
    return reply;
  }

  #hasRoomFor(bytes: number): boolean {
    if (bytes <= SMALL_CALL_BYTES) return true;
    const waitingBytes = sum(this.#steps.map((step) => ('tool' in step ? step.bytes : 0)));
    return this.#sent.bytes + waitingBytes + bytes <= MAX_RUN_ARGUMENT_BYTES;
  }

  /** Answers a call that is too large to journal. It never reaches the world, but counts as one of the invocation's calls. */
  #refuse(tool: string, id: string | undefined): Reply {
    if (++this.#calls > MAX_CALLS_PER_INVOCATION) {
      this.#push({ outcome: 'out-of-calls' });
      throw new InvocationOver();
    }
    const nowMs = this.#options.clock.now();
    const message = `a run's calls may have ${MAX_RUN_ARGUMENT_BYTES / MIB} MiB of arguments in all; past that, a call may have ${SMALL_CALL_BYTES} bytes at most`;
    const secondsLeft = toSeconds(Math.max(0, this.#slotEndMs - nowMs));
    const reply: Reply = { ok: false, error: { kind: 'refused', message }, secondsLeft };
    this.#record({ kind: 'call', id, atMs: Math.ceil(nowMs), tool, arguments: {}, reply });
    return reply;
  }

  #record(entry: TranscriptEntry): void {
    this.#options.transcribe?.(this.#invocation, entry);
  }

  #push(step: Call | Ending): void {
    this.#steps.push(step);
    this.#wake?.();
  }

  /** Waits until the agent takes a step or its time runs out. */
  async #waitForStep(leftMs: number, wallNow: (() => number) | undefined): Promise<void> {
    const { signal, thinkTime } = this.#options;
    const timeoutMs = thinkTime === 'measured' ? leftMs : Math.max(leftMs, MIN_STEP_TIMEOUT_MS);
    while (this.#steps.length === 0 && !signal?.aborted) {
      const waitMs = wallNow ? this.#slotEndMs - wallNow() : timeoutMs - this.#thinking.elapsedMs;
      if (waitMs <= 0) return;
      let timer: NodeJS.Timeout | undefined;
      let wake = (): void => undefined;
      await new Promise<void>((resolve) => {
        wake = this.#wake = resolve;
        timer = setTimeout(wake, this.#thinking.paused && !wallNow ? MIN_STEP_TIMEOUT_MS : waitMs);
        signal?.addEventListener('abort', wake);
      });
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
    }
  }

  async #end(atMs: number, ending: Ending): Promise<AgentInput> {
    const over = new InvocationOver();
    this.#over.abort(over);
    for (const step of this.#steps.splice(0)) if ('tool' in step) step.reject(over);
    for (const work of this.#endCallbacks) await work();
    this.#record({ kind: 'end', atMs, ...ending });
    return { kind: 'end', invocation: this.#invocation, atMs, outcome: ending.outcome, usage: totalUsage(this.#spent) };
  }
}
