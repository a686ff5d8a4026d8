import type { Clock } from '../../../../common/clock.ts';
import { boundedCache } from '../../../../common/collections.ts';
import type { Span, Trace } from '../../../telemetry/records.ts';
import { TraceLog } from '../../../telemetry/trace-log.ts';
import type { Fragment } from '../protocol.ts';

/** Long enough for every pod to have sent two reports. */
const GATHER_MS = 5000;
const TRACES_GATHERING = 2000;

/** Puts traces together from the fragments that processes send. */
export class TraceCollector {
  readonly log = new TraceLog();
  readonly #clock: Clock;
  readonly #gathering = boundedCache<Fragment[]>(TRACES_GATHERING);

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(fragment: Fragment): void {
    const fragments = this.#gathering(fragment.id, () => []);
    if (fragment.parent) fragments.push(fragment);
    // The root is completed in place, since a failed journey may have kept it.
    else this.#clock.after(GATHER_MS, () => this.log.add(Object.assign(fragment, assemble(fragment, fragments))));
  }
}

/** A fragment whose parent never came, as from a container that was killed, is left out. */
export function assemble(root: Fragment, fragments: readonly Fragment[]): Trace {
  const spans: Span[] = [];
  const placed = new Set<Fragment>();
  const place = (fragment: Fragment, under: number): void => {
    const offset = spans.length;
    const placeOf = (span: number): number => (span === -1 ? under : offset + span);
    placed.add(fragment);
    spans.push(...fragment.spans.map((span) => ({ ...span, parent: placeOf(span.parent) })));
    for (const child of fragments) {
      if (child.parent && child.parent.fragment === fragment.key && !placed.has(child))
        place(child, placeOf(child.parent.span));
    }
  };
  place(root, -1);
  return { id: root.id, spans };
}
