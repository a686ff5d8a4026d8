import { SECOND } from '../../common/duration.ts';
import type { ProbeResult } from '../../venues/traffic/results.ts';
import type { PodStatus } from '../../venues/venue.ts';

/**
 * On a cluster each of a probe's journeys has a control: the same journey, sent at the same moment, with known-good
 * code in place of the target. A machine that is short of CPU slows both, and a fault slows only the target.
 */

/** A request that is over its limit counts if it was this many times as slow as the slowest control in its batch. */
const SLOWER_THAN_CONTROL = 3;
/** A journey that is over its limit and this many times as slow as its own control is sent again. */
const REPEATED_FROM = 1.5;
const MAX_REPEATED = 3;
/** A slow node may take this long to start a pod and warm it up. The control's pod has long been running. */
const STARTING_MS = 45 * SECOND;

/** Why a journey's trouble may be the machine's doing, given the controls of its batch. Undefined if it is the target's. */
export function doubtAbout({ timing, detail }: ProbeResult, batch: readonly ProbeResult[]): string | undefined {
  if (!timing || (timing.failedPromptly && timing.control.outcome !== 'failed')) return undefined;
  const controls = batch.flatMap((result) => result.timing?.control ?? []);
  const unwell = controls.find(({ outcome }) => outcome !== 'ok');
  if (unwell) return `known-good code was in trouble too: ${unwell.detail}`;
  const slowest = Math.max(...controls.map(({ slowness }) => slowness));
  if (timing.slowness <= 1 || timing.slowness > SLOWER_THAN_CONTROL * slowest) return undefined;
  return `${detail}, while known-good code used ${Math.round(100 * slowest)}% of its limit`;
}

/**
 * The slowest of the journeys whose inputs known-good code handled faster. A defect may be slow for only a few inputs,
 * and a batch of fresh ones would sooner or later have none of them.
 */
export function slowerThanControls<T extends ProbeResult>(batch: readonly T[]): T[] {
  const slownessOf = ({ timing }: T): number => timing?.slowness ?? 0;
  return batch
    .filter(
      (each) =>
        each.outcome !== 'ok' && slownessOf(each) > Math.max(1, REPEATED_FROM * (each.timing?.control.slowness ?? 0)),
    )
    .sort((a, b) => slownessOf(b) - slownessOf(a))
    .slice(0, MAX_REPEATED);
}

/** Why a relapse may be no more than a slow rollout, given the target's pods. */
export function doubtAboutRelapse(pods: readonly PodStatus[], nowMs: number): string | undefined {
  const starting = pods.find(({ createdMs, restarts }) => restarts === 0 && nowMs - createdMs < STARTING_MS);
  return starting && `${starting.name} was still starting`;
}
