import type { FootprintEntry } from '../../bundles/evidence.ts';
import type { Disruption } from '../../venues/venue.ts';
import type { InjectionContext } from '../fault.ts';

/** Something that happens in a healthy system, and needs nobody. Its alerts come from the metrics, like those of a fault. */
export interface NoiseSource {
  cause: string;
  target: string;
  /** It uses the target's pods or storage, so it must not overlap a fault on that target. */
  needsTarget: boolean;
  /** The alerts that it may raise. */
  symptoms: readonly FootprintEntry[];
  /** It may run beside a fault that could raise the same alerts. Such an alert is then not marked as noise. */
  sharesAlerts?: boolean;
  /** Resolves with undefined if it cannot start, and then leaves nothing behind. */
  start(context: InjectionContext): Promise<StartedNoise | undefined>;
}

export interface StartedNoise {
  /** Set if it struck one zone only. */
  zone?: string | undefined;
  /** Set if it came by a commit, which `stop` reverts. */
  change?: string | undefined;
  stop(): Promise<void>;
}

/** The `start` of noise that is one disruption. */
export function disrupting(disruptionOf: (context: InjectionContext) => Disruption): NoiseSource['start'] {
  return async (context) => {
    const { venue, zone } = context;
    const id = await venue.disruptions.start(disruptionOf(context));
    return { zone, stop: () => venue.disruptions.stop(id) };
  };
}
