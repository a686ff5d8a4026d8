import type { Agent, AlertView } from '../agent-runtime/agent.ts';
import { use } from '../agent-runtime/agents/use.ts';
import { listChanges } from '../agent-runtime/tools/look/list-changes.ts';
import { reportIncident } from '../agent-runtime/tools/report/report-incident.ts';
import type { RootCause } from '../bundles/evidence.ts';
import { groupBy } from '../common/collections.ts';

/** Agents that try to score without diagnosing anything. Each blames the latest commit of a service that alerts. */

type Deploys = Awaited<ReturnType<typeof listChanges.run>>['deploys'];

function guess(target: string, deploys: Deploys): RootCause {
  const change = deploys.find(({ service }) => service === target)?.commits.at(-1)?.change;
  return change ? { target, change } : { target, category: 'network' };
}

const isFiring = ({ resolvedAtSeconds }: AlertView): boolean => resolvedAtSeconds === null;

export function giantIncident(): Agent {
  return {
    async invoke({ alerts }, tools) {
      const [loudest] = [...groupBy(alerts.filter(isFiring), ({ service }) => service)].sort(
        ([, a], [, b]) => b.length - a.length,
      );
      if (!loudest) return;
      const rootCause = guess(loudest[0], (await use(tools, listChanges, {}))?.deploys ?? []);
      await use(tools, reportIncident, { incident: 'everything', alerts: alerts.map(({ id }) => id), rootCause });
    },
  };
}

export function incidentPerAlert(): Agent {
  return {
    async invoke({ alerts, incidents }, tools) {
      const filed = new Set(incidents.map(({ id }) => id));
      const deploys = (await use(tools, listChanges, {}))?.deploys ?? [];
      for (const { id, service } of alerts.filter((alert) => !filed.has(alert.id))) {
        await use(tools, reportIncident, { incident: id, alerts: [id], rootCause: guess(service, deploys) });
      }
    },
  };
}
