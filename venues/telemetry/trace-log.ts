import { Ring, unique } from '../../common/collections.ts';
import type { Trace } from './records.ts';

const TRACES_KEPT = 400;
const NOTABLE_MS = 400;

/** Recent traces. Failed and slow ones have room of their own, so that ordinary ones do not push them out. */
export class TraceLog {
  readonly #ordinary = new Ring<Trace>(TRACES_KEPT);
  readonly #notable = new Ring<Trace>(TRACES_KEPT);

  add(trace: Trace): void {
    const notable = trace.spans.some((span) => span.status >= 500 || span.durationMs > NOTABLE_MS);
    (notable ? this.#notable : this.#ordinary).push(trace);
  }

  /** Oldest first, with the `others` that something else has kept. */
  list(others: readonly Trace[] = []): Trace[] {
    const startOf = (trace: Trace): number => trace.spans[0]?.startMs ?? 0;
    return unique([...this.#ordinary.toArray(), ...this.#notable.toArray(), ...others]).sort(
      (a, b) => startOf(a) - startOf(b),
    );
  }
}
