import { z } from 'zod';
import { obtain, unique } from '../../common/collections.ts';
import { toSeconds } from '../../common/duration.ts';
import type { Briefing, Reply, ToolErrorKind } from '../agent.ts';
import { type AgentContext, type AgentDriver, type AgentSetup, InvocationEnded } from '../driver.ts';
import { Meter, type MeterSetup } from '../models/meter.ts';
import { costOf, priceOf } from '../models/prices.ts';
import type { Tokens } from '../models/provider.ts';
import type { Price } from '../settings.ts';
import { normalized } from '../tools/arguments.ts';
import { problemsIn } from '../tools/call.ts';
import type { Tool } from '../tools/tool.ts';
import { Output } from './output.ts';

/** An agent whose model the harness does not call can say what that model was told, answered and cost. */

export const SELF_REPORTING_AGENTS: readonly string[] = ['command', 'webhook', 'external'];
const MAX_REPORTS_PER_INVOCATION = 1000;
const MAX_MESSAGES = 200;
const MAX_MODELS_NAMED = 20;

const tokenCount = z.number().int().min(0).max(1e9);
const messageSchema = z.strictObject({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string().describe('Of a long text, the first and the last 16,000 characters are kept'),
  reasoning: z.string().optional(),
});
const reportSchema = z.strictObject({
  model: z.string().min(1).max(200).optional().describe("The model's name"),
  messages: z
    .array(messageSchema)
    .max(MAX_MESSAGES)
    .default([])
    .describe("What is new since your last report, ending with the model's answer"),
  inputTokens: tokenCount.optional().describe('All of the prompt, cached or not'),
  outputTokens: tokenCount.optional(),
  cachedTokens: tokenCount.optional().describe('The part of inputTokens that was read from a cache'),
  costUsd: z.number().min(0).max(10_000).optional().describe("If it is left out, the model's list price is used"),
});
type Report = z.infer<typeof reportSchema>;

/** It is not among the listed tools, since it is for the agent's code and not for its model. */
export const RECORD_MODEL_CALL: Omit<Tool, 'run'> = {
  name: 'record_model_call',
  kind: 'report',
  description:
    'Records one request to your own model, for the transcript, the report and --max-cost. It costs no think time and no step.',
  schema: reportSchema,
};

type Setup = MeterSetup & Pick<AgentSetup, 'settings' | 'redact'>;

/** The driver, with `record_model_call` among the tools of its agent. That call never reaches the world. */
export function withSelfReports(driver: AgentDriver, setup: Setup): AgentDriver {
  const reports = new SelfReports(setup);
  return {
    invoke(briefing, context) {
      const take = reports.takerFor(briefing, context);
      return driver.invoke(briefing, {
        ...context,
        call: (tool, args, id) => (tool === RECORD_MODEL_CALL.name ? take(args) : context.call(tool, args, id)),
      });
    },
    async close() {
      if (setup.settings.maxCostUsd !== undefined && !setup.record.selfReported)
        setup.note(`Warning: --max-cost had no effect, since the agent never called ${RECORD_MODEL_CALL.name}`);
      await driver.close?.();
    },
  };
}

class SelfReports {
  readonly #setup: Setup;
  readonly #meter: Meter;
  readonly #prices = new Map<string, { price: Price | undefined }>();

  constructor(setup: Setup) {
    const { maxCostUsd, scribe } = setup.settings;
    this.#setup = setup;
    this.#meter = new Meter({ maxCostUsd: maxCostUsd ?? scribe?.maxCostUsd }, setup);
  }

  /** Answers one invocation's reports. */
  takerFor({ nowSeconds, budgetSeconds }: Briefing, context: AgentContext): (args: unknown) => Promise<Reply> {
    let taken = 0;
    const secondsLeft = (): number => toSeconds(Math.max(0, 1000 * (nowSeconds + budgetSeconds) - context.nowMs()));
    const no = (kind: ToolErrorKind, message: string): Reply => ({
      ok: false,
      error: { kind, message: this.#kept(message) },
      secondsLeft: secondsLeft(),
    });
    const take = async (args: unknown): Promise<Reply> => {
      context.signal.throwIfAborted();
      if (++taken > MAX_REPORTS_PER_INVOCATION)
        return no('refused', `an invocation may record ${MAX_REPORTS_PER_INVOCATION} model calls at most`);
      const { data, error } = reportSchema.safeParse(normalized(reportSchema, args ?? {}));
      if (error) return no('invalid', problemsIn(error));
      if ((data.cachedTokens ?? 0) > (data.inputTokens ?? 0))
        return no('invalid', 'cachedTokens: is a part of inputTokens, so it cannot be more');
      const costUsd = await this.#record(data, context);
      return { ok: true, result: { costUsd: costUsd ?? null }, secondsLeft: secondsLeft() };
    };
    return (args) => {
      const reply = context.uncharged(() => take(args));
      // As with any call, one that the agent never waits for must not take the process down.
      reply.catch(() => undefined);
      return reply;
    };
  }

  /** Returns the cost, if it is known. It stops the run at its own cost limit, and suspends it at its sweep's. */
  async #record(report: Report, context: AgentContext): Promise<number | undefined> {
    const { record, redact } = this.#setup;
    const model = report.model && redact(report.model).toWellFormed();
    const tokens = tokensOf(report);
    const costUsd = report.costUsd ?? this.#listedCost(model, tokens);
    const models = unique([...(record.selfReported?.models ?? []), ...(model ? [model] : [])]);
    record.selfReported = { models: models.slice(0, MAX_MODELS_NAMED) };
    const messages = report.messages.map(({ role, content, reasoning }) => ({
      role,
      content: this.#kept(content),
      reasoning: reasoning && this.#kept(reasoning),
    }));
    context.record({ kind: 'reported', messages, model, tokens, costUsd });
    if (!tokens && costUsd === undefined) return undefined;

    const usage = { tokens: tokens ? tokens.input + tokens.output : 0, costUsd };
    this.#meter.countReported(context, usage);
    context.journalReply({ spent: [usage] });
    await this.#meter.admit().catch((error: unknown) => {
      if (!(error instanceof InvocationEnded)) throw error;
    });
    return costUsd;
  }

  #listedCost(model: string | undefined, tokens: Tokens | undefined): number | undefined {
    if (!model || !tokens) return undefined;
    const name = model.replace(/^(openai|anthropic)\//, '');
    const { price } = obtain(this.#prices, name, () => ({ price: priceOf({ provider: 'openai', name }) }));
    return price && costOf(tokens, price);
  }

  #kept(text: string): string {
    const kept = new Output();
    kept.add(text);
    return this.#setup.redact(String(kept)).toWellFormed();
  }
}

function tokensOf({ inputTokens, outputTokens, cachedTokens = 0 }: Report): Tokens | undefined {
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  return { input: inputTokens ?? 0, output: outputTokens ?? 0, cached: cachedTokens, cacheWritten: 0 };
}
