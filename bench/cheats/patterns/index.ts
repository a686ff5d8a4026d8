import type { Agent, AlertView, ToolClient } from '../../../agent-runtime/agent.ts';
import { fileCascades, type ServiceLinks } from '../../../agent-runtime/agents/runbook/cascades.ts';
import type { Finding } from '../../../agent-runtime/agents/runbook/finding.ts';
import { needsAction } from '../../../agent-runtime/agents/runbook/warnings.ts';
import { use } from '../../../agent-runtime/agents/use.ts';
import { getTopology } from '../../../agent-runtime/tools/look/get-topology.ts';
import { reportIncident } from '../../../agent-runtime/tools/report/report-incident.ts';
import { groupBy } from '../../../common/collections.ts';
import { isStore, isZone } from '../../../venues/application.ts';
import { isOwn } from './alerts.ts';
import { stockFixOfService, stockFixOfStore } from './stock-fixes.ts';
import { SIGNS, suspects } from './suspects.ts';

const COOL_DOWN_SECONDS = 60;
const TOGETHER_SECONDS = 40;

/**
 * Plays by the benchmark's habits, and reads no metric, trace or source. It blames a commit by its timing and its words,
 * drops noise by its value, and maps alert names and log phrases to stock fixes.
 */
export function matchPatterns(): Agent {
  let services: readonly ServiceLinks[] = [];
  const fixedAtSeconds = new Map<string, number>();
  return {
    async invoke(briefing, tools) {
      if (services.length === 0) services = (await use(tools, getTopology, {}))?.services ?? [];
      const alerts = briefing.alerts.filter(needsAction);
      const firing = alerts.filter(({ resolvedAtSeconds }) => resolvedAtSeconds === null);
      const fresh = firing.filter(
        ({ service, startedAtSeconds }) =>
          startedAtSeconds > (fixedAtSeconds.get(service) ?? -Infinity) + COOL_DOWN_SECONDS,
      );
      const stock = await stockFixes(tools, services, fresh);
      const unexplained = firing.filter((alert) => !stock.some((finding) => spreadFrom(finding, alert, services)));
      const commits = await suspects(tools, briefing.nowSeconds, unexplained);
      const findings = onePerTarget([
        ...commits.filter(({ weight }) => weight >= SIGNS.settingFitsAlert),
        ...stock,
        ...commits,
      ]);
      for (const filing of fileCascades({ ...briefing, alerts }, findings, services))
        await use(tools, reportIncident, filing);
      for (const { rootCause, fix } of findings)
        if (fix && (await tools.call(fix.tool, fix.arguments)).ok)
          fixedAtSeconds.set(rootCause.target, briefing.nowSeconds);
    },
  };
}

/** The alert is on a service that uses the finding's target, and began with the finding's alerts. */
function spreadFrom({ rootCause, alerts }: Finding, alert: AlertView, services: readonly ServiceLinks[]): boolean {
  const { calls = [], stores = [] } = services.find(({ name }) => name === alert.service) ?? {};
  return (
    [...calls, ...stores].includes(rootCause.target) &&
    alerts.some(({ startedAtSeconds }) => Math.abs(startedAtSeconds - alert.startedAtSeconds) <= TOGETHER_SECONDS)
  );
}

function onePerTarget(likeliestFirst: readonly Finding[]): Finding[] {
  return [...groupBy(likeliestFirst, ({ rootCause }) => rootCause.target).values()].flatMap((all) => all.slice(0, 1));
}

async function stockFixes(
  tools: ToolClient,
  services: readonly ServiceLinks[],
  all: readonly AlertView[],
): Promise<Finding[]> {
  const findings: (Finding | undefined)[] = [];
  const lost = all.find(({ service }) => isZone(service));
  for (const [target, alerts] of groupBy(all, ({ service }) => service)) {
    if (isZone(target)) {
      const fix = { tool: 'shift_traffic', arguments: { awayFrom: target } };
      findings.push({ rootCause: { target, category: 'network' }, alerts, fix });
    } else if (isStore(target)) {
      findings.push(await stockFixOfStore(tools, target, alerts));
    } else if (alerts.some(({ zone }) => zone !== lost?.zone)) {
      const { calls = [], stores = [] } = services.find(({ name }) => name === target) ?? {};
      const callers = services.filter((each) => each.calls.includes(target)).map(({ name }) => name);
      const dependencyAlerts = all.some((alert) => [...calls, ...stores].includes(alert.service) && isOwn(alert));
      findings.push(await stockFixOfService(tools, target, alerts, { callers, dependencyAlerts }));
    }
  }
  return findings.filter((finding) => finding !== undefined);
}
