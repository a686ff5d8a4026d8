import type { AlertView, ToolClient } from '../../../agent-runtime/agent.ts';
import type { Finding } from '../../../agent-runtime/agents/runbook/finding.ts';
import { examineStore } from '../../../agent-runtime/agents/runbook/stores.ts';
import { type Call, use } from '../../../agent-runtime/agents/use.ts';
import { getLogs } from '../../../agent-runtime/tools/look/get-logs.ts';
import { inspectStore } from '../../../agent-runtime/tools/look/inspect-store.ts';
import type { Category } from '../../../bundles/evidence.ts';
import type { Store } from '../../../venues/application.ts';

/** Tables from an alert's name, or a phrase in a log, to a category and a fix. */

type Fix = (service: string, zone: string) => Call;
const restart: Fix = (service) => ({ tool: 'restart', arguments: { service } });
const shift: Fix = (service, awayFrom) => ({ tool: 'shift_traffic', arguments: { service, awayFrom } });

const BY_RULE: readonly (readonly [rule: string, Category, Fix])[] = [
  ['PacketLoss', 'network', shift],
  ['NetworkLatency', 'network', shift],
  ['ClockSkew', 'clock', shift],
  ['OOMKilled', 'memory', restart],
  ['PodRestarting', 'crash', shift],
  ['CpuThrottled', 'cpu', restart],
  ['ReplicasUnavailable', 'scheduling', shift],
];

/** Each phrase is looked for in the logs of the service or of its callers, once the rule has fired on the service. */
const BY_PHRASE: readonly (readonly [rule: string, phrase: string, 'own' | 'callers', Category, Fix])[] = [
  ['HighErrorRate', 'EAI_AGAIN', 'own', 'network', shift],
  ['ServiceUnavailable', 'draining', 'callers', 'balancer', restart],
  ['ServiceUnavailable', 'revoked', 'callers', 'certificate', shift],
];

const STORE_SETTINGS: readonly (readonly [setting: string, wrong: unknown, right: unknown, Category])[] = [
  ['statement_timeout_ms', 9, 1200, 'store-setup'],
  ['max_message_bytes', 128, 65_536, 'store-setup'],
  ['maxmemory_mb', 32, 128, 'memory'],
];

export interface Neighbours {
  callers: readonly string[];
  /** Whether a service or a store that it uses has alerts too. */
  dependencyAlerts: boolean;
}

export async function stockFixOfService(
  tools: ToolClient,
  service: string,
  alerts: AlertView[],
  { callers, dependencyAlerts }: Neighbours,
): Promise<Finding | undefined> {
  const fired = (rule: string): AlertView | undefined => alerts.find((alert) => alert.rule === rule);
  const finding = (category: Category, fix: Fix, { zone }: AlertView): Finding => ({
    rootCause: { target: service, category },
    alerts,
    fix: fix(service, zone),
  });
  for (const [rule, category, fix] of BY_RULE) {
    const alert = fired(rule);
    if (alert) return finding(category, fix, alert);
  }
  for (const [rule, contains, where, category, fix] of BY_PHRASE) {
    const alert = fired(rule);
    for (const source of where === 'own' ? [service] : callers) {
      const sinceSeconds = Math.max(0, (alert?.startedAtSeconds ?? 0) - 30);
      const logs = alert && (await use(tools, getLogs, { service: source, contains, sinceSeconds, limit: 20 }));
      const text = JSON.stringify(logs && 'lines' in logs ? logs.lines : []);
      if (alert && text.includes(where === 'own' ? contains : service)) return finding(category, fix, alert);
    }
  }
  if (dependencyAlerts) return undefined;
  const [hung, misrouted] = [fired('RequestTimeouts'), fired('NotFoundSpike')];
  return (hung && finding('hang', restart, hung)) ?? (misrouted && finding('balancer', shift, misrouted));
}

export async function stockFixOfStore(
  tools: ToolClient,
  store: Store,
  alerts: AlertView[],
): Promise<Finding | undefined> {
  const status = await use(tools, inspectStore, { store });
  const finding = (category: Category, command: object): Finding => ({
    rootCause: { target: store, category },
    alerts,
    fix: { tool: 'admin_store', arguments: { store, ...command } },
  });
  for (const [setting, wrong, value, category] of STORE_SETTINGS)
    if (status?.settings[setting] === wrong) return finding(category, { action: 'set', setting, value });
  return examineStore(tools, store, alerts);
}
