import type { EvidenceEvent, JourneyCount } from '../../bundles/evidence.ts';
import { transcriptName } from '../../bundles/manifest.ts';
import type { Bundle } from '../../bundles/read.ts';
import type { ReviewedResult } from '../../scoring/adjudication.ts';

/** What a run's page is made from, whether the run is sealed or still going. */
export interface RunView {
  result: ReviewedResult;
  events: readonly EvidenceEvent[];
  baseline: readonly JourneyCount[] | undefined;
  /** Set while it has not ended: how long it will be. */
  plannedMs?: number | undefined;
  /** One invocation's, in ATIF. */
  transcript(invocation: number): string | undefined;
}

export function sealedView(bundle: Bundle, result: ReviewedResult): RunView {
  const { events, baseline } = bundle;
  const transcript = (invocation: number): string | undefined =>
    bundle.member(`transcripts/${transcriptName(invocation)}.json`)?.toString();
  return { result, events, baseline, transcript };
}
