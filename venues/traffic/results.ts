export interface JourneyResult {
  outcome: 'ok' | 'slow' | 'failed';
  /** The first thing that was wrong. */
  detail?: string;
  /** A probe's journey was slow or got an error, but no wrong answer, while a real machine was out of CPU. */
  starved?: boolean;
}

/** The user journeys that ended in 10 s. */
export interface JourneyTally {
  fromMs: number;
  total: number;
  failed: number;
  slow: number;
  calls: number;
}
