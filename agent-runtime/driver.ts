import type { AgentRecord } from '../bundles/agent-record.ts';
import type { Outcome, Usage } from '../bundles/evidence.ts';
import type { ModeName } from '../bundles/task.ts';
import type { Briefing, Reply, ToolClient } from './agent.ts';
import type { Answered } from './models/provider.ts';
import type { SharedLimits } from './models/shared-limits.ts';
import type { Site } from './protocols/names.ts';
import type { Redact } from './redaction.ts';
import type { RunControls } from './run-controls.ts';
import type { AgentSettings, Secrets } from './settings.ts';
import type { TranscriptEntry } from './transcript.ts';

/** The harness's side of an agent. A driver runs a model, a program or a service, and accounts for its time and cost. */

/** Thrown by a driver to end its invocation with an outcome other than a crash. */
export class InvocationEnded extends Error {
  readonly outcome: Outcome;

  constructor(outcome: Outcome, why: string) {
    super(why);
    this.outcome = outcome;
  }
}

/** A model's answer, with the usage of every attempt that it took. */
export interface PaidReply {
  answered: Answered;
  spent: Usage[];
}

/** Of a model that an agent calls by itself, only the usage is journalled. Such an agent never repeats an invocation. */
export type JournalledReply = PaidReply | Pick<PaidReply, 'spent'>;

export interface ProtocolCall {
  tool: string;
  args: unknown;
  /** Whether the tool is one that every agent has, and not the protocol's own. */
  listed: boolean;
  /** It continues the command of an earlier call, so no fixed think time is charged for it. */
  further: boolean;
  /** For the next look of a watch, which does not take effect before this time. */
  notBeforeMs?: number;
}

/** What a driver gets for one invocation: the tools, the transcript, and the accounts of time and cost. */
export interface AgentContext extends ToolClient {
  /** `id` ties the call to the model's reply that asked for it. */
  call(tool: string, args?: unknown, id?: string): Promise<Reply>;
  /** Makes a call for a request over a protocol. */
  request(call: ProtocolCall): Promise<Reply>;
  /** Absent in a run whose agent can only be a script of the harness. */
  readonly site: Site | undefined;
  /** The run's time as the agent sees it, which includes the thinking that has been measured and not yet charged. */
  nowMs(): number;
  record(entry: TranscriptEntry): void;
  /** Runs `work` with the think time paused. On the real clock, the world still runs meanwhile. */
  uncharged<T>(work: () => Promise<T>): Promise<T>;
  /** Adds to the measured think time. */
  charge(ms: number): void;
  /** Records time that was lost to a provider's failure. */
  noteProviderDelay(ms: number): void;
  spend(usage: Usage): void;
  /** Journals a reply, so that a resumed run need not ask again. */
  journalReply(reply: JournalledReply): void;
  /** The next reply that this invocation journalled before the run was interrupted, if any is left. */
  nextJournalledReply(): PaidReply | undefined;
  /** Registers work to run, in order, after the invocation is over and before its end is recorded. */
  onEnd(work: () => Promise<unknown>): void;
}

export interface AgentDriver {
  invoke(briefing: Briefing, context: AgentContext): Promise<void>;
  /** Called once, after the run. */
  close?(): Promise<void>;
}

/** Where a client can attach to a run. */
export interface Attachment {
  url: string;
  mcpUrl: string;
  token: string;
}

/**
 * What the driver of a model, a program or a service is opened with. It includes neither the seed nor the ground truth.
 */
export interface AgentSetup extends RunControls {
  settings: AgentSettings;
  /** Absent in a marathon. It decides the tools. */
  mode: ModeName | undefined;
  secrets: Secrets;
  thinkTime: number | 'measured';
  /** The bundle's record of the agent, which the driver fills in. */
  record: AgentRecord;
  redact: Redact;
  workspace: string;
  callerFolder: string;
  /** Files and folders to hide from the agent's process, because they reveal the run's ground truth. */
  hidden: readonly string[];
  /** What the run's finished invocations have spent, and whether its model has answered before. */
  paid: { spent: readonly Usage[]; checked: boolean };
  sharedLimits: SharedLimits | undefined;
  /** Gets each line of a program's output as it is written, if the user is watching. */
  onOutput?: ((stream: 'stdout' | 'stderr', line: string) => void) | undefined;
  /** Tells the user where a client can attach. The token is written to no log. */
  announce(this: void, attachment: Attachment): void;
}
