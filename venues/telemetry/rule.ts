import type { Store } from '../application.ts';
import type { Measure } from './metrics.ts';

/** An alert rule. It is evaluated every 10 s, on each of its targets in each zone, and fires on each by itself. */
export type AlertRule = {
  name: string;
  /** The alert of a `journey` is on the entry service, and has the journey's name. */
  on: readonly ('service' | 'journey' | 'zone' | Store)[];
  severity: 'critical' | 'warning';
  summary: string;
  measure: Measure;
  overSeconds: number;
  /** How long the condition must hold before the alert fires. */
  forSeconds: number;
} & ({ above: number } | { below: number });
