import { z } from 'zod';
import { sha256 } from '../../common/hash.ts';
import type { AlertView } from '../agent.ts';
import { type Tool, tool } from '../tools/tool.ts';

/** An alert as Prometheus, Alertmanager and the webhook all show it. */
export function labelledAlert(
  { id, rule, service, journey, zone, severity, summary, value, threshold }: AlertView,
  namespace: string,
): { labels: Record<string, string>; annotations: Record<string, string>; fingerprint: string } {
  return {
    labels: { alertname: rule, service, ...(journey !== undefined && { journey }), zone, severity, namespace },
    annotations: { summary, id, value: String(value), threshold: String(threshold) },
    fingerprint: sha256([rule, service, journey ?? [], zone].flat().join(' ')).slice(0, 16),
  };
}

export function firingAlertsTool(server: string): Tool<z.ZodObject<Record<never, never>>, AlertView[]> {
  return tool({
    name: `${server}.alerts`,
    kind: 'look',
    description: 'The alerts that are firing.',
    schema: z.strictObject({}),
    run: ({ alertHistory }) => alertHistory.history(({ resolvedAtSeconds }) => resolvedAtSeconds === null),
  });
}
