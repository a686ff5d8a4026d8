import type { AgentRecord } from '../../bundles/agent-record.ts';
import type { Usage } from '../../bundles/evidence.ts';
import type { Seat } from '../agent.ts';
import type { ModelSettings } from '../settings.ts';
import { costOf } from './prices.ts';
import type { Tokens } from './provider.ts';

/** Counts what a model costs, and stops the run at the most that it may. */
export class Meter {
  readonly #settings: ModelSettings;
  readonly #record: AgentRecord;
  readonly #stopRun: (reason: string) => void;
  #spentUsd = 0;
  /** Spent before the first invocation, which is charged with it. */
  #owed: Usage[] = [];

  constructor(settings: ModelSettings, record: AgentRecord, stopRun: (reason: string) => void) {
    this.#settings = settings;
    this.#record = record;
    this.#stopRun = stopRun;
  }

  /** Returns the cost, if it is known. */
  count(seat: Pick<Seat, 'spend'> | undefined, tokens: Tokens | undefined, servedModel?: string): number | undefined {
    const { price, maxCostUsd } = this.#settings;
    const { servedModels } = this.#record;
    if (servedModel && !servedModels.includes(servedModel)) servedModels.push(servedModel);
    if (!tokens) {
      if (maxCostUsd !== undefined) this.#stopRun('the server reports no usage, so --max-cost cannot be kept');
      return undefined;
    }
    const costUsd = price && costOf(tokens, price);
    this.#owed.push({ tokens: tokens.input + tokens.output, costUsd });
    if (seat) for (const usage of this.#owed.splice(0)) seat.spend(usage);
    this.#spentUsd += costUsd ?? 0;
    if (this.#spentUsd >= (maxCostUsd ?? Infinity)) this.#stopRun(`it reached its --max-cost of $${maxCostUsd}`);
    return costUsd;
  }
}
