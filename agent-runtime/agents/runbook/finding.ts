import type { RootCause } from '../../../bundles/evidence.ts';
import type { AlertView } from '../../agent.ts';

/** What the runbook concludes about one target. */
export interface Finding {
  rootCause: RootCause;
  /** The alerts on the target that led to it. */
  alerts: AlertView[];
  fix?: { tool: string; arguments: object };
}

export function anyOf(alerts: readonly AlertView[], ...rules: string[]): AlertView | undefined {
  return alerts.find(({ rule }) => rules.includes(rule));
}
