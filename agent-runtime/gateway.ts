import { Subject } from 'rxjs';
import type { z } from 'zod';
import type { Draft, EvidenceEvent } from '../bundles/evidence.ts';
import type { AgentInput } from '../bundles/inputs.ts';
import { toSeconds } from '../common/duration.ts';
import { must } from '../common/errors.ts';
import { canonicalJson, sha256 } from '../common/hash.ts';
import type { Briefing, Reply } from './agent.ts';
import { bounded } from './bound.ts';
import { IncidentBoard } from './incident-board.ts';
import { instructionsFor } from './instructions.ts';
import { Operations } from './operations.ts';
import { Pager } from './pager.ts';
import { invalid, oneOf, ToolError } from './policy.ts';
import { TOOLS } from './tools/index.ts';
import type { Desk, Premises } from './tools/tool.ts';

/** Where an invocation's inputs come from: a live agent, or the journal of an earlier run. */
export interface InputSource {
  begin(briefing: Briefing, slotEndMs: number): Turn;
}

export interface Turn {
  /** The next input, with the time at which it takes effect. It is asked for once the last has been answered. */
  next(): Promise<AgentInput>;
  answer(reply: Reply): void;
  /** Its calls have been made before, so they are kept from the workspace. */
  readonly replayed?: boolean;
}

export interface GatewayOptions extends Premises {
  cadenceMs: number;
  budgetMs: number;
  /** Spares an invocation when no alert is firing and no operation is pending. */
  skipIdle?: boolean | undefined;
  source: InputSource;
}

/** The one door between an agent and the world. It takes inputs one at a time, and journals each before applying it. */
export class Gateway {
  readonly events$ = new Subject<Draft>();
  readonly inputs$ = new Subject<AgentInput>();
  readonly #options: GatewayOptions;
  readonly #instructions: string;
  readonly #pager = new Pager();
  readonly #incidents = new IncidentBoard();
  readonly #operations: Operations;
  #invocations = 0;

  constructor(options: GatewayOptions) {
    const { app, clock, venue } = options;
    this.#options = options;
    this.#instructions = instructionsFor(app, options);
    this.#operations = new Operations(clock, (event) => this.events$.next(event));
    venue.telemetry.alerts$.subscribe((change) => this.#pager.record(change, clock.now()));
  }

  /** Learns what the agent has seen and done from the evidence of a run that goes on after a gap. */
  recall(event: EvidenceEvent): void {
    if (event.type === 'invocation.started') this.#invocations = event.invocation;
    for (const part of [this.#pager, this.#incidents, this.#operations]) part.recall(event);
  }

  /** Invokes the agent at every multiple of the cadence whose time slot lies between the two times. */
  async invokeBetween(fromMs: number, endMs: number): Promise<void> {
    const { clock, cadenceMs, budgetMs, skipIdle } = this.#options;
    for (let atMs = Math.ceil(fromMs / cadenceMs) * cadenceMs; atMs + budgetMs <= endMs; atMs += cadenceMs) {
      await clock.lastAt(atMs);
      if (skipIdle && !this.#pager.ringing && this.#operations.pending().length === 0) continue;
      await this.#invoke(++this.#invocations, atMs + budgetMs);
    }
  }

  async #invoke(invocation: number, slotEndMs: number): Promise<void> {
    const { app, venue, pipeline, workspace, clock, source } = this.#options;
    const emit = (event: Draft): void => this.events$.next(event);
    const [pager, incidents, operations] = [this.#pager, this.#incidents, this.#operations];
    let desk: Desk = {
      app,
      venue,
      pipeline,
      workspace,
      clock,
      pager,
      incidents,
      operations,
      invocation,
      slotEndMs,
      emit,
    };
    const briefing: Briefing = {
      invocation,
      nowSeconds: toSeconds(clock.now()),
      budgetSeconds: secondsLeft(desk),
      instructions: this.#instructions,
      incidents: incidents.list(),
      pendingOperations: operations.pending(),
      alerts: pager.history(),
    };
    emit({ type: 'invocation.started', invocation, slotEndMs, alertCursor: briefing.alerts.length });

    const turn = source.begin(briefing, slotEndMs);
    if (turn.replayed) desk = { ...desk, workspace: undefined };
    for (;;) {
      const input = await turn.next();
      await clock.lastAt(input.atMs);
      this.inputs$.next(input);
      if (input.kind === 'end')
        return emit({ type: 'invocation.ended', invocation, outcome: input.outcome, usage: input.usage });
      turn.answer(await callTool(desk, input.tool, input.arguments));
    }
  }
}

function secondsLeft({ clock, slotEndMs }: Desk): number {
  return toSeconds(Math.max(0, slotEndMs - clock.now()));
}

async function callTool(desk: Desk, name: string, args: unknown): Promise<Reply> {
  const { invocation, emit } = desk;
  let reply: Reply;
  try {
    const tool = must(TOOLS.get(oneOf(name, [...TOOLS.keys()], 'tool')), 'tool');
    const parsed = tool.schema.safeParse(args ?? {});
    if (!parsed.success) throw invalid(problemsIn(parsed.error));
    reply = { ok: true, ...bounded(await tool.run(desk, parsed.data)), secondsLeft: secondsLeft(desk) };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const { kind } = error;
    const message = error.message.slice(0, 8000);
    if (kind === 'forbidden') emit({ type: 'forbidden.attempted', invocation, tool: name, what: message });
    reply = {
      ok: false,
      error: { kind, message: kind === 'forbidden' ? `forbidden: ${message}` : message },
      secondsLeft: secondsLeft(desk),
    };
  }
  const seen = { status: reply.ok ? ('ok' as const) : reply.error.kind, replySha256: sha256(canonicalJson(reply)) };
  emit({ type: 'tool.called', invocation, tool: name, ...(TOOLS.get(name)?.kind === 'remember' ? {} : seen) });
  return reply;
}

function problemsIn({ issues }: z.ZodError): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`)
    .join('; ');
}
