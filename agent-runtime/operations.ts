import type { Draft } from '../bundles/evidence.ts';
import type { Clock } from '../common/clock.ts';
import { toSeconds } from '../common/duration.ts';
import type { OperationView } from './agent.ts';

export interface Outcome {
  succeeded: boolean;
  detail: string;
}

export interface Intervention {
  invocation: number;
  tool: string;
  target: string;
}

/** The agent's interventions. Each is recorded as it begins, and goes on after its invocation has ended. */
export class Operations {
  readonly #clock: Clock;
  readonly #emit: (event: Draft) => void;
  readonly #operations = new Map<string, OperationView>();

  constructor(clock: Clock, emit: (event: Draft) => void) {
    this.#clock = clock;
    this.#emit = emit;
  }

  /** `work` is what remains to be done or, for something that took effect at once, its outcome. */
  start({ invocation, tool, target }: Intervention, work: Outcome | (() => Promise<Outcome>)): OperationView {
    const id = `op${this.#operations.size + 1}`;
    const startedAtSeconds = toSeconds(this.#clock.now());
    const operation: OperationView = {
      id,
      tool,
      target,
      status: 'running',
      detail: 'in progress',
      startedAtSeconds,
      finishedAtSeconds: null,
    };
    const finish = ({ succeeded, detail }: Outcome): void => {
      operation.status = succeeded ? 'succeeded' : 'failed';
      operation.detail = detail;
      operation.finishedAtSeconds = toSeconds(this.#clock.now());
      this.#emit({ type: 'operation.finished', operation: id, succeeded });
    };
    this.#operations.set(id, operation);
    this.#emit({ type: 'intervention.made', invocation, operation: id, action: tool, target });
    if (typeof work === 'function') this.#clock.spawn(async () => finish(await work()));
    else finish(work);
    return { ...operation };
  }

  get(id: string): OperationView | undefined {
    const operation = this.#operations.get(id);
    return operation && { ...operation };
  }

  pending(): OperationView[] {
    return [...this.#operations.values()].filter(({ status }) => status === 'running').map((each) => ({ ...each }));
  }
}

export function rolloutOutcome(ready: boolean, what = 'the rollout'): Outcome {
  return {
    succeeded: ready,
    detail: `${what} ${ready ? 'is complete' : 'replaced the old pods, but not all new ones are ready'}`,
  };
}
