import { type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import type { Input } from '../bundles/inputs.ts';
import { groupBy } from '../common/collections.ts';
import type { InputSource } from './gateway.ts';

/**
 * Replays an earlier run's inputs. Where they end, as in a run that was cut short, the agent makes no more calls. The
 * calls that have an event among `trusted`, and that only read, are not made again.
 */
export function journalSource(inputs: readonly Input[], trusted: readonly EvidenceEvent[] = []): InputSource {
  const byInvocation = groupBy(
    inputs.filter((input) => input.kind !== 'sandbox-kill'),
    ({ invocation }) => invocation,
  );
  const calls = groupBy(eventsOf(trusted, 'tool.called'), ({ invocation }) => invocation);
  return {
    begin({ invocation }) {
      let at = -1;
      return {
        next: async () => byInvocation.get(invocation)?.[++at] ?? new Promise<never>(() => undefined),
        answer: () => undefined,
        replayed: true,
        recordedCall: () => calls.get(invocation)?.[at],
      };
    },
  };
}
