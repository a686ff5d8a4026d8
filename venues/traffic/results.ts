export interface JourneyResult {
  outcome: 'ok' | 'slow' | 'failed';
  /** The first thing that was wrong. */
  detail?: string;
}

/** The user journeys that ended in 10 s. */
export interface JourneyTally {
  fromMs: number;
  total: number;
  failed: number;
  slow: number;
  calls: number;
}
