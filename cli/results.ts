import type { Bundle } from '../bundles/read.ts';
import { scoreWithReviews } from '../config/adjudication-file.ts';
import type { ReviewedResult } from '../scoring/adjudication.ts';
import { reportError } from './exit.ts';

/** A mistake in an adjudication file is reported on stderr, and the strict score is still given. */
export function reviewedResultOf(bundle: Bundle): ReviewedResult {
  return scoreWithReviews(bundle, reportError);
}
