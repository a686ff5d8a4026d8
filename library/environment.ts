/** A marathon that a training loop drives, one call at a time. */
import { EventEmitter, once } from 'node:events';
import { type Agent, type Briefing, InvocationOver, type Reply, type ToolClient } from '../agent-runtime/agent.ts';
import { round } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import { InputError, must } from '../common/errors.ts';
import { requireSupportedSystem } from '../common/system.ts';
import type { Field } from '../config/agent-options.ts';
import { readOptions } from '../config/given.ts';
import type { InputOf } from '../config/option-table.ts';
import { resolveOptions, runSchema } from '../config/run-options.ts';
import { runMarathon } from '../orchestrator/runs/run.ts';
import { type RewardedFault, rewardedFaults } from '../scoring/rewards.ts';
import type { BundleResult } from '../scoring/score.ts';

export type { RewardedFault };

const NEXT_INVOCATION = 'next_invocation';

/** The options of `run` that say what is played. Unless they or the config file say otherwise, the think time is 1 s. */
export interface EnvironmentOptions extends Omit<InputOf<'run'>, 'agent' | 'seed' | Exclude<Field, 'maxCost'>> {
  /** A config file, over which these options win. */
  config?: string;
  /** Also plays the run with no agent, for `degradationPct`. That doubles the work, and no reward needs it. */
  paired?: boolean;
  onNote?(this: void, note: string): void;
}

/** A call of a tool, or of `next_invocation`, which ends the invocation. */
export interface Call {
  tool: string;
  arguments?: unknown;
}

export interface Step {
  /** The tool's reply. Null if the invocation ended instead: by `next_invocation`, or at the limit of its time or calls. */
  reply: Reply | null;
  /** Set if a new invocation has begun. */
  briefing: Briefing | null;
  done: boolean;
  /** 0 until the run is done, and then its score from 0 to 1. */
  reward: number;
  /** Empty until the run is done, and then each fault with its verdicts and its own reward. */
  faults: RewardedFault[];
  /** Null until the run is done. */
  result: BundleResult | null;
}

export interface Environment {
  /** Starts a run, and gives its first briefing. A run that is under way is sealed as incomplete. */
  reset(seed: number): Promise<Step>;
  step(call: Call): Promise<Step>;
  /** Seals a run that is under way, which would otherwise keep the process alive. */
  close(): Promise<void>;
}

/** Each environment plays one run at a time, and takes one `reset` or `step` at a time. */
export function environment(options: EnvironmentOptions = {}): Environment {
  requireSupportedSystem();
  let run: SteppedRun | undefined;
  let busy = false;
  const alone = async (work: () => Promise<Step>): Promise<Step> => {
    if (busy) throw new InputError('wait for the last reset or step before you make another');
    busy = true;
    return work().finally(() => (busy = false));
  };
  const close = async (): Promise<void> => run?.stop();
  return {
    close,
    reset: (seed) =>
      alone(async () => {
        const next = new SteppedRun(options, seed);
        await close();
        run = next;
        return next.start();
      }),
    step: (call) =>
      alone(async () => {
        if (typeof call?.tool !== 'string') throw new InputError('a step takes a call such as { tool: "list_alerts" }');
        if (!run || run.over) throw new InputError('no run is under way; call reset(seed) first');
        return run.step(call);
      }),
  };
}

interface Invocation {
  briefing: Briefing;
  tools: ToolClient;
  end(this: void): void;
}

const NOTHING = { reply: null, briefing: null, done: false, reward: 0, result: null };

/** One run, whose agent hands each invocation to the caller. */
class SteppedRun {
  over = false;
  readonly #play: () => Promise<BundleResult>;
  readonly #stop = new AbortController();
  readonly #changes = new EventEmitter();
  #playing: Promise<BundleResult> | undefined;
  #ended = false;
  /** The invocation whose briefing the caller has, and the one that has begun since. */
  #current: Invocation | undefined;
  #offered: Invocation | undefined;

  /** Checks the options. Nothing starts yet. */
  constructor({ config, paired, onNote, ...options }: EnvironmentOptions, seed: number) {
    if (seed === undefined) throw new InputError('reset takes a seed, such as 1');
    const given = readOptions(runSchema, config, { ...options, seed });
    const fixed = { ...given, options: { ...given.options, thinkTime: given.options.thinkTime ?? SECOND } };
    const { spec, baseline, ...launch } = resolveOptions(fixed, { inProcess: true });
    const agent: Agent = {
      invoke: (briefing, tools) =>
        new Promise((end) => {
          // A briefing shares objects with the world, which goes on changing them.
          this.#offered = { briefing: structuredClone(briefing), tools, end };
          this.#changes.emit('change');
        }),
    };
    const { signal } = this.#stop;
    const session = { agent, signal, onNote, untimed: spec.config.thinkTime !== 'measured' };
    this.#play = () => runMarathon(spec, { ...launch, ...session, baseline: baseline ?? (paired ? undefined : []) });
  }

  start(): Promise<Step> {
    this.#playing = this.#play().finally(() => {
      this.#ended = true;
      this.#changes.emit('change');
    });
    // Its error reaches the caller with the next step.
    this.#playing.catch(() => undefined);
    return this.#next();
  }

  async step({ tool, arguments: args }: Call): Promise<Step> {
    const invocation = this.#current;
    if (invocation && tool !== NEXT_INVOCATION) {
      try {
        return { ...NOTHING, faults: [], reply: await invocation.tools.call(tool, args) };
      } catch (error) {
        if (!(error instanceof InvocationOver)) throw error;
      }
    }
    invocation?.end();
    return this.#next();
  }

  async stop(): Promise<void> {
    if (this.over) return;
    this.over = true;
    this.#stop.abort('the environment was reset or closed');
    await this.#playing;
  }

  /** Waits for the next invocation, or the end of the run. */
  async #next(): Promise<Step> {
    while (!this.#ended && (this.#offered?.tools.signal.aborted ?? true)) await once(this.#changes, 'change');
    [this.#current, this.#offered] = [this.#offered, undefined];
    if (this.#current && !this.#ended) return { ...NOTHING, faults: [], briefing: this.#current.briefing };
    this.over = true;
    const result = must(await this.#playing, 'run');
    return { ...NOTHING, done: true, reward: round(result.score / 100, 4), faults: rewardedFaults(result), result };
  }
}
