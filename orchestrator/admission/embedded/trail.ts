import type { AlertView, ToolClient } from '../../../agent-runtime/agent.ts';
import type { Answer } from '../../../agent-runtime/agents/oracle.ts';
import { use } from '../../../agent-runtime/agents/use.ts';
import { getFailedJourneys } from '../../../agent-runtime/tools/look/get-failed-journeys.ts';
import { getTopology } from '../../../agent-runtime/tools/look/get-topology.ts';
import { getTraces } from '../../../agent-runtime/tools/look/get-traces.ts';
import { listAlerts } from '../../../agent-runtime/tools/look/list-alerts.ts';
import { listChanges } from '../../../agent-runtime/tools/look/list-changes.ts';
import { showChange } from '../../../agent-runtime/tools/look/show-change.ts';
import { must } from '../../../common/errors.ts';
import { targetsOfFault } from '../../../scoring/attribution.ts';

const EXAMPLES = 10;

type Topology = Awaited<ReturnType<typeof getTopology.run>>;

/**
 * Walks from an active fault's alerts to its cause with an agent's tools, and says where the way ends if it does. The
 * target must be named by an alert or by the trace of a journey that went wrong, or be a neighbour of a service with an
 * alert, or share a table with one that is so named. A guilty commit must then be among that target's deploys, with a diff to read.
 */
export async function gapInTrail(tools: ToolClient, answer: Answer): Promise<string | undefined> {
  const { alerts = [] } = (await use(tools, listAlerts, { state: 'all' })) ?? {};
  if (alerts.length === 0) return 'no alert is listed';
  const topology = must(await use(tools, getTopology, {}), 'topology');
  const suffering = [...alerts.flatMap(({ service, zone }) => [service, zone]), ...(await onFailedJourneys(tools))];
  const named = new Set([...suffering, ...neighboursOf(topology, alerts), ...sharingTables(topology, suffering)]);
  if (!targetsOfFault(answer).some((target) => named.has(target)))
    return `no alert, neighbour of an alerting service or failed journey names ${answer.target}`;

  const { target: service, change } = answer.rootCause;
  if (change === undefined) return undefined;
  const listed = await use(tools, listChanges, { service });
  if (!JSON.stringify(listed ?? {}).includes(change)) return `list_changes does not show its commit in ${service}`;
  return (await use(tools, showChange, { change }))?.diff ? undefined : 'show_change gives no diff for its commit';
}

/** What the alerting services call, store in and are called by. Every fault alerts on the entry service, so it is left out. */
function neighboursOf({ entry, services }: Topology, alerts: readonly AlertView[]): string[] {
  const alerting = new Set(alerts.flatMap(({ service }) => (service === entry ? [] : service)));
  return services.flatMap(({ name, calls, stores }) => {
    const used = [...calls, ...stores];
    return [...(alerting.has(name) ? used : []), ...(used.some((each) => alerting.has(each)) ? [name] : [])];
  });
}

/** The services that write to a table which one of these uses. */
function sharingTables({ tables }: Topology, services: readonly string[]): string[] {
  return tables
    .map(({ owner, sharedWith = [] }) => [owner, ...sharedWith])
    .filter((users) => users.some((user) => services.includes(user)))
    .flat();
}

/** The services and stores in the traces of the latest journeys that went wrong. */
async function onFailedJourneys(tools: ToolClient): Promise<string[]> {
  const { examples = [] } = (await use(tools, getFailedJourneys, { limit: EXAMPLES })) ?? {};
  const found: string[] = [];
  for (const { traceId } of examples.flatMap(({ requests }) => requests)) {
    if (traceId === undefined) continue;
    const { traces = [] } = (await use(tools, getTraces, { traceId })) ?? {};
    found.push(
      ...(traces as { spans: { service: string }[] }[]).flatMap(({ spans }) => spans.map(({ service }) => service)),
    );
  }
  return found;
}
