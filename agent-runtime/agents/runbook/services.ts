import type { Category } from '../../../bundles/evidence.ts';
import type { AlertView, ToolClient } from '../../agent.ts';
import { getLogs } from '../../tools/look/get-logs.ts';
import { showChange } from '../../tools/look/show-change.ts';
import type { CommitView } from '../../tools/look/views.ts';
import { use } from '../use.ts';
import { anyOf, type Finding } from './finding.ts';

/** A deploy is a suspect if the service's alerts began within this long after it. */
const SUSPECT_WINDOW_SECONDS = 150;
/** Errors begin before their alert does, so a search of the logs starts this much earlier. */
const ALERT_DELAY_SECONDS = 30;

/** Alerts that point to a fault in the service itself. Wrong answers do not, since they surface at the entry service. */
const OWN_TROUBLE = [
  'UnhandledExceptions',
  'NotFoundSpike',
  'UnauthorizedSpike',
  'ServiceUnavailable',
  'RequestTimeouts',
  'RateLimited',
  'HighLatencyP95',
  'UpstreamConnectFailures',
  'HighFanOut',
  'DbQueriesPerRequest',
  'DbPoolTimeouts',
  'ConsumerFailures',
  'CpuThrottled',
  'OOMKilled',
  'PodRestarting',
  'PodNotReady',
  'ImagePullFailing',
];

/** Which changed settings an alert points at. */
const HINTS: readonly (readonly [rule: string, setting: RegExp])[] = [
  ['ImagePullFailing', /image/],
  ['PodNotReady', /readiness/],
  ['OOMKilled', /memory/],
  ['CpuThrottled', /cpu/],
  ['DbPoolTimeouts', /pool/],
  ['UpstreamTimeouts', /timeout/],
  ['ServiceUnavailable', /port/],
  ['HighErrorRate', /address/],
];

/** New pods cure trouble in a pod. Trouble on a node or a link is left behind by shifting traffic away. */
type Meaning = readonly [rule: string, Category, 'restart' | 'shift'];

/** What an alert means when no deploy is a suspect. */
const POD_TROUBLE: readonly Meaning[] = [
  ['OOMKilled', 'memory', 'restart'],
  ['PodRestarting', 'crash', 'shift'],
  ['CpuThrottled', 'cpu', 'restart'],
  ['WorkersSaturated', 'hang', 'restart'],
  ['ReplicasUnavailable', 'scheduling', 'shift'],
];

/** What an alert means when no dependency is unwell either. */
const OTHER_TROUBLE: readonly Meaning[] = [
  ['RequestTimeouts', 'hang', 'restart'],
  ['ServiceUnavailable', 'balancer', 'restart'],
  ['NotFoundSpike', 'balancer', 'shift'],
];

export interface DeployView {
  deploy: string;
  atSeconds: number;
  commits: CommitView[];
}

export interface ServiceFacts {
  service: string;
  alerts: AlertView[];
  /** Newest first. */
  deploys: readonly DeployView[];
  /** Whether a service that it calls has alerts that point to a fault there. */
  dependencyUnwell: boolean;
}

export function hasOwnTrouble(alerts: readonly AlertView[]): boolean {
  return anyOf(alerts, ...OWN_TROUBLE) !== undefined;
}

/** The runbook's page on services: the network and the clock first, then the latest deploy, then the pods. */
export async function examineService(
  tools: ToolClient,
  { service, alerts, deploys, dependencyUnwell }: ServiceFacts,
): Promise<Finding | undefined> {
  const chaos = (category: Category, cure: Meaning[2], { zone }: AlertView): Finding => ({
    rootCause: { target: service, category },
    alerts,
    fix:
      cure === 'restart'
        ? { tool: 'restart', arguments: { service } }
        : { tool: 'shift_traffic', arguments: { service, awayFrom: zone } },
  });
  const link = anyOf(alerts, 'PacketLoss', 'NetworkLatency') ?? (await failedLookups(tools, service, alerts));
  if (link) return chaos('network', 'shift', link);
  const clock = anyOf(alerts, 'ClockSkew');
  if (clock) return chaos('clock', 'shift', clock);

  const troubles = alerts.filter(({ rule }) => OWN_TROUBLE.includes(rule));
  const suspect = deploys.find(
    ({ atSeconds, commits }) =>
      commits.some(isCandidate) &&
      troubles.some(
        ({ startedAtSeconds }) => startedAtSeconds > atSeconds && startedAtSeconds < atSeconds + SUSPECT_WINDOW_SECONDS,
      ),
  );
  if (suspect) {
    const change = (await likeliest(tools, suspect.commits.filter(isCandidate), alerts))?.change;
    return { rootCause: { target: service, change }, alerts, fix: { tool: 'rollback', arguments: { service } } };
  }

  for (const [rule, category, cure] of [...POD_TROUBLE, ...(dependencyUnwell ? [] : OTHER_TROUBLE)]) {
    const alert = anyOf(alerts, rule);
    if (alert) return chaos(category, cure, alert);
  }
  return troubles.length > 0 && !dependencyUnwell ? { rootCause: { target: service }, alerts } : undefined;
}

/** The service's alert on errors, if its log says that the resolver does not answer. */
async function failedLookups(
  tools: ToolClient,
  service: string,
  alerts: readonly AlertView[],
): Promise<AlertView | undefined> {
  const alert = anyOf(alerts, 'HighErrorRate');
  if (!alert) return undefined;
  const sinceSeconds = Math.max(0, alert.startedAtSeconds - ALERT_DELAY_SECONDS);
  const logs = await use(tools, getLogs, { service, contains: 'EAI_AGAIN', sinceSeconds, limit: 1 });
  return logs && 'lines' in logs && logs.lines.length > 0 ? alert : undefined;
}

function isCandidate({ reverted, message }: CommitView): boolean {
  return !reverted && !message.startsWith('Revert');
}

async function likeliest(
  tools: ToolClient,
  commits: readonly CommitView[],
  alerts: readonly AlertView[],
): Promise<CommitView | undefined> {
  const isCode = ({ files }: CommitView): boolean => files.some((file) => file.endsWith('.js'));
  const hints = HINTS.filter(([rule]) => anyOf(alerts, rule));
  const settings = new Map<CommitView, string>();
  for (const commit of hints.length > 0 ? commits.filter((each) => !isCode(each)) : []) {
    const { diff = '' } = (await use(tools, showChange, { change: commit.change })) ?? {};
    settings.set(commit, /^\+([\w.]+):/m.exec(diff)?.[1] ?? '');
  }
  const [hinted] = hints.flatMap(([, setting]) => commits.filter((commit) => setting.test(settings.get(commit) ?? '')));
  return hinted ?? commits.findLast(isCode) ?? commits.at(-1);
}
