import type { App } from '../../../apps/app.ts';
import type { Tree } from '../../../changes/edits.ts';
import { deriveKey } from '../../../common/random.ts';
import { onBareVenue } from './bare-venue.ts';

/** A defect that breaks half of one kind of journey gets past this many with a chance of under 1 in 50. */
const FIRST_SAMPLE = 6;
const WHOLE_SAMPLE = 20;

/**
 * The share of a probe's journeys that fail or are slow when the services are built from `tree`, for the kind of
 * journey that fares worst. With no users and no pipeline, this costs a small part of what a trial does.
 */
export function failingShare(app: App, tree: Tree, target: string): Promise<number> {
  return onBareVenue(app, { tree, withoutUsers: true }, async ({ traffic }) => {
    const shareOf = async (journey: string): Promise<number> => {
      let failed = 0;
      for (let sent = 0; sent < (failed > 0 ? WHOLE_SAMPLE : FIRST_SAMPLE); sent++) {
        const { outcome } = await traffic.probe({ journey, target, zone: undefined, key: deriveKey(0, sent) });
        failed += Number(outcome !== 'ok');
      }
      return failed / WHOLE_SAMPLE;
    };
    const reaching = app.journeys.filter(({ through }) => through.includes(target));
    return Math.max(0, ...(await Promise.all(reaching.map(({ name }) => shareOf(name)))));
  });
}
