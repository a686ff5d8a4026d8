import type { Usage } from '../../bundles/evidence.ts';
import { sum } from '../../common/collections.ts';
import { type AgentContext, type AgentSetup, InvocationEnded } from '../driver.ts';
import type { RunControls } from '../run-controls.ts';
import type { ModelSettings } from '../settings.ts';
import { costOf } from './prices.ts';
import type { Tokens } from './provider.ts';

type MeterSettings = Pick<ModelSettings, 'price' | 'maxCostUsd'>;
export type MeterSetup = RunControls & Pick<AgentSetup, 'paid' | 'record' | 'sharedLimits'>;

/** Counts what a model costs, and stops the run when the run or its sweep reaches its cost limit. */
export class Meter {
  readonly #settings: MeterSettings;
  readonly #setup: MeterSetup;
  #spentUsd: number;
  /** Usage from before the first invocation, which is added to that invocation's. */
  #owed: Usage[] = [];
  #sharing: Promise<unknown> | undefined;

  constructor(settings: MeterSettings, setup: MeterSetup) {
    this.#settings = settings;
    this.#setup = setup;
    this.#spentUsd = costOfAll(setup.paid.spent);
  }

  /** Rejects, and stops the run, if nothing more may be spent. */
  async admit(): Promise<void> {
    const { sharedLimits, signal, suspendRun } = this.#setup;
    await this.#sharing;
    const objection = await sharedLimits?.objection();
    if (objection) suspendRun(objection);
    this.#keepLimit();
    if (signal.aborted) throw new InvocationEnded('interrupted', String(signal.reason));
  }

  /** Returns the cost, if it is known. */
  count(
    context: Pick<AgentContext, 'spend'> | undefined,
    tokens: Tokens | undefined,
    servedModel?: string,
  ): number | undefined {
    const { price, maxCostUsd } = this.#settings;
    const { record, stopRun } = this.#setup;
    const costUsd = tokens && price && costOf(tokens, price);
    if (servedModel && !record.servedModels.includes(servedModel)) record.servedModels.push(servedModel);
    this.#share(costUsd);
    if (!tokens) {
      if (maxCostUsd !== undefined) stopRun('the server reports no usage, so --max-cost cannot be kept');
      return undefined;
    }
    this.#add(context, { tokens: tokens.input + tokens.output, costUsd });
    return costUsd;
  }

  /** Counts usage that an agent reports of itself. */
  countReported(context: Pick<AgentContext, 'spend'>, usage: Usage): void {
    this.#share(usage.costUsd);
    this.#add(context, usage);
    if (usage.costUsd === undefined && this.#settings.maxCostUsd !== undefined)
      this.#setup.stopRun('the agent reports tokens with no costUsd and no known price, so --max-cost cannot be kept');
  }

  /** Counts the usage of replies that this invocation journalled before the run was interrupted. */
  restoreSpent(context: Pick<AgentContext, 'spend'>, spent: readonly Usage[]): void {
    for (const usage of spent) context.spend(usage);
    this.#spentUsd += costOfAll(spent);
  }

  /** Stops the run if these tokens, which are yet to be counted, take it to its limit. */
  foresee(tokens: Tokens): void {
    const { price } = this.#settings;
    if (price) this.#keepLimit(costOf(tokens, price));
  }

  #share(costUsd: number | undefined): void {
    const { sharedLimits, suspendRun } = this.#setup;
    this.#sharing = sharedLimits
      ?.spend(costUsd ?? null)
      .catch(() => suspendRun("the sweep's costs cannot be recorded"));
  }

  #add(context: Pick<AgentContext, 'spend'> | undefined, usage: Usage): void {
    const { record } = this.#setup;
    const { costUsd } = usage;
    this.#owed.push(usage);
    if (context) for (const each of this.#owed.splice(0)) context.spend(each);
    this.#spentUsd += costUsd ?? 0;
    if (costUsd !== undefined) record.billedUsd = (record.billedUsd ?? 0) + costUsd;
    this.#keepLimit();
  }

  #keepLimit(pendingUsd = 0): void {
    const { maxCostUsd = Infinity } = this.#settings;
    const spentUsd = Math.max(this.#spentUsd, this.#setup.record.billedUsd ?? 0) + pendingUsd;
    if (spentUsd >= maxCostUsd) this.#setup.stopRun(`it reached its --max-cost of $${maxCostUsd}`);
  }
}

function costOfAll(usages: readonly Usage[]): number {
  return sum(usages.map(({ costUsd }) => costUsd ?? 0));
}
