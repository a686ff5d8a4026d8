import { Subject } from 'rxjs';
import type { Draft, EvidenceEvent } from '../bundles/evidence.ts';
import type { AgentInput, CallInput } from '../bundles/inputs.ts';
import { toSeconds } from '../common/duration.ts';
import { canonicalJson, sha256 } from '../common/hash.ts';
import type { Briefing, Reply, TaskView } from './agent.ts';
import { AlertHistory } from './alert-history.ts';
import { whole } from './bound.ts';
import { IncidentBoard } from './incident-board.ts';
import { instructionsFor, type Outlook, type Rules } from './instructions.ts';
import { Operations } from './operations.ts';
import { toolsBeside } from './protocols/index.ts';
import { normalized } from './tools/arguments.ts';
import { callTool, secondsLeft, type Toolbox } from './tools/call.ts';
import { toolsOf } from './tools/index.ts';
import { dateView } from './tools/look/views.ts';
import { READ_ONLY_TOOLS } from './tools/read-only.ts';
import type { ToolContext, ToolDeps } from './tools/tool.ts';

const MAX_ARGUMENT_CHARS_KEPT = 8000;

/** Where an invocation's inputs come from: a live agent, or the journal of an earlier run. */
export interface InputSource {
  begin(briefing: Briefing, slotEndMs: number): Turn;
}

export interface Turn {
  /** The next input, with the time at which it takes effect. It is asked for once the last has been answered. */
  next(): Promise<AgentInput>;
  answer(reply: Reply): void;
  /** Tells the agent that its task is over. It may finish by itself, and any further call ends the invocation. */
  dismiss?(): void;
  /** Whether the calls come from a journal. They then do not touch the workspace again. */
  readonly replayed?: boolean;
  /** The event that the latest call gave when it was recorded, if that is to be trusted and not checked. */
  recordedCall?(): Draft<'tool.called'> | undefined;
}

export interface GatewayOptions extends ToolDeps {
  cadenceMs: number;
  budgetMs: number;
  /** Skips an invocation when no alert is firing and no operation is pending. */
  skipIdle?: boolean | undefined;
  outlook: Outlook;
  /** Absent in a marathon. */
  rules?: Rules | undefined;
  source: InputSource;
}

/** A call, and what the agent got back. */
export interface Exchange {
  invocation: number;
  tool: string;
  arguments: unknown;
  /** Absent for the workspace's tools, whose replies a replay does not have. */
  reply: Reply | undefined;
}

/** The only path from an agent to the world. It takes inputs one at a time, and journals each before applying it. */
export class Gateway {
  readonly events$ = new Subject<Draft>();
  readonly inputs$ = new Subject<AgentInput>();
  readonly exchanges$ = new Subject<Exchange>();
  readonly #options: GatewayOptions;
  readonly #toolbox: Toolbox;
  readonly #instructions: string;
  readonly #alertHistory = new AlertHistory();
  readonly #incidents = new IncidentBoard();
  readonly #operations: Operations;
  #invocations = 0;

  constructor(options: GatewayOptions) {
    const { app, clock, venue, rules } = options;
    this.#options = options;
    this.#instructions = instructionsFor(app, options, rules);
    this.#toolbox = { tools: toolsOf(rules?.mode), readOnly: rules?.mode === 'drill' };
    this.#operations = new Operations(clock, (event) => this.events$.next(event));
    venue.telemetry.alerts$.subscribe((change) => this.#alertHistory.record(change, clock.now()));
  }

  /** Rebuilds the agent's alerts, incidents and operations from an event, when a run is resumed by redeploying. */
  recall(event: EvidenceEvent): void {
    if (event.type === 'invocation.started') this.#invocations = event.invocation;
    for (const part of [this.#alertHistory, this.#incidents, this.#operations]) part.recall(event);
  }

  /** Invokes the agent at every multiple of the cadence whose time slot lies between the two times. */
  async invokeBetween(fromMs: number, endMs: number): Promise<void> {
    const { clock, cadenceMs, budgetMs, skipIdle } = this.#options;
    for (let atMs = Math.ceil(fromMs / cadenceMs) * cadenceMs; atMs + budgetMs <= endMs; atMs += cadenceMs) {
      await clock.lastAt(atMs);
      if (skipIdle && !this.#alertHistory.anyFiring && !this.busy) continue;
      await this.#invoke(++this.#invocations, atMs + budgetMs);
    }
  }

  /** Invokes the agent for a task, at the next whole millisecond. */
  async invokeFor(asked: Pick<TaskView, 'question' | 'earlier'> = {}): Promise<void> {
    const { clock, budgetMs, rules } = this.#options;
    const atMs = Math.floor(clock.now()) + 1;
    await clock.lastAt(atMs);
    await this.#invoke(++this.#invocations, atMs + budgetMs, rules && { ...rules, ...asked });
  }

  get busy(): boolean {
    return this.#operations.pending().length > 0;
  }

  async #invoke(invocation: number, slotEndMs: number, task?: TaskView): Promise<void> {
    const { app, venue, pipeline, workspace, secrets, clock, source } = this.#options;
    const emit = (event: Draft): void => this.events$.next(event);
    const [alertHistory, incidents, operations] = [this.#alertHistory, this.#incidents, this.#operations];
    let context: ToolContext = {
      app,
      venue,
      pipeline,
      workspace,
      secrets,
      clock,
      alertHistory,
      incidents,
      operations,
      invocation,
      slotEndMs,
      emit,
    };
    const briefing: Briefing = {
      invocation,
      nowSeconds: toSeconds(clock.now()),
      date: dateView(venue, clock.now()),
      budgetSeconds: secondsLeft(context),
      instructions: this.#instructions,
      incidents: incidents.list(),
      pendingOperations: operations.pending(),
      alerts: alertHistory.history(),
      news: alertHistory.takeNews(),
      ...(task && { task }),
    };
    emit({ type: 'invocation.started', invocation, slotEndMs, alertCursor: briefing.alerts.length });

    const turn = source.begin(briefing, slotEndMs);
    if (turn.replayed) context = { ...context, workspace: undefined };
    for (let stepsLeft = task?.steps; ; ) {
      const input = await turn.next();
      await clock.lastAt(input.atMs);
      this.inputs$.next(input);
      if (input.kind === 'end')
        return emit({ type: 'invocation.ended', invocation, outcome: input.outcome, usage: input.usage });
      const recorded = turn.recordedCall?.();
      if (recorded?.status === 'ok' && READ_ONLY_TOOLS.has(input.tool) && !task && !this.exchanges$.observed) {
        emit({ ...recorded, invocation, tool: input.tool });
        continue;
      }
      const reply = await this.#call(context, input, stepsLeft);
      stepsLeft = reply.stepsLeft;
      if (stepsLeft === 0) turn.dismiss?.();
      turn.answer(reply);
    }
  }

  async #call(
    context: ToolContext,
    { invocation, tool, arguments: given, protocol }: CallInput,
    stepsLeft?: number,
  ): Promise<Reply> {
    const toolbox = protocol
      ? { ...this.#toolbox, tools: await context.clock.outside(() => toolsBeside(tool)), fit: whole }
      : this.#toolbox;
    const { kind, ends, schema } = toolbox.tools.get(tool) ?? {};
    const args = schema ? normalized(schema, given) : given;
    const free = kind === 'remember';
    const further = protocol === 'further' && { further: true as const };
    const reply = await callTool(toolbox, context, tool, args);
    if (stepsLeft !== undefined) reply.stepsLeft = ends && reply.ok ? 0 : stepsLeft - Number(!free && !further);
    const seen = { status: reply.ok ? ('ok' as const) : reply.error.kind, replySha256: sha256(canonicalJson(reply)) };
    const asked = stepsLeft !== undefined && {
      arguments: canonicalJson(args ?? {}).slice(0, MAX_ARGUMENT_CHARS_KEPT),
    };
    context.emit({ type: 'tool.called', invocation, tool, ...(free ? {} : seen), ...asked, ...further });
    this.exchanges$.next({ invocation, tool, arguments: args, reply: free ? undefined : reply });
    return reply;
  }
}
