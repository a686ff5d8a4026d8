import { STORES, ZONES } from '../application.ts';
import type { Counter } from '../telemetry/metric-names.ts';
import type { AlertRule } from '../telemetry/rule.ts';
import { ALERT_RULES } from '../telemetry/rules/index.ts';

/** The built-in alert rules in PromQL, over the series that a built-in application's load generator exposes. */

export const MESH_PREFIX = 'mesh';
export const RULE_GROUP = 'marathon';
/** A range must hold two scrapes, and the series move every 10 s. */
const MIN_RANGE_SECONDS = 20;

interface PrometheusRule {
  alert: string;
  expr: string;
  for: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

function expressionOf(rule: AlertRule): string {
  const { measure, on, overSeconds } = rule;
  const others = [...STORES.filter((store) => !on.includes(store)), ...(on.includes('zone') ? [] : ZONES)];
  const named = on.flatMap((kind) => (kind === 'zone' ? ZONES : kind));
  const targets = on.includes('service') ? `target!~"${others.join('|')}"` : `target=~"${named.join('|')}"`;
  const selector = on.includes('journey') ? '{journey!=""}' : `{${targets},journey=""}`;
  const over = (name: string): string =>
    `${MESH_PREFIX}_${name}${selector}[${Math.max(overSeconds, MIN_RANGE_SECONDS)}s]`;
  const count = (counter: Counter): string => `increase(${over(`${counter}_total`)})`;
  const condition = 'above' in rule ? `> ${rule.above}` : `< ${rule.below}`;
  if ('count' in measure) return `${count(measure.count)} ${condition}`;
  if ('perSecond' in measure) return `rate(${over(`${measure.perSecond}_total`)}) ${condition}`;
  if ('gauge' in measure) return `avg_over_time(${over(measure.gauge)}) ${condition}`;
  if ('ratio' in measure)
    return `(${count(measure.ratio)} >= ${measure.atLeast ?? 0}) / (${count(measure.of)} > 0) ${condition}`;
  if ('trafficAgainstPlan' in measure)
    return `rate(${over('requests_total')}) / (avg_over_time(${over('planned_rps')}) > 0) ${condition}`;
  const quantile = `histogram_quantile(${measure.latencyQuantile}, rate(${over('request_duration_seconds_bucket')}))`;
  return `1000 * ${quantile} ${condition} and increase(${over('request_duration_seconds_count')}) >= ${measure.atLeast ?? 1}`;
}

/** A rule file for Prometheus. */
export function prometheusRules(): object {
  return { groups: [{ name: RULE_GROUP, interval: '10s', rules: ALERT_RULES.map(prometheusRuleOf) }] };
}

export function prometheusRuleOf(rule: AlertRule): PrometheusRule {
  return {
    alert: rule.name,
    expr: expressionOf(rule),
    for: `${rule.forSeconds}s`,
    labels: { severity: rule.severity },
    annotations: { summary: rule.summary, threshold: String('above' in rule ? rule.above : rule.below) },
  };
}
