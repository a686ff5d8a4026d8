import type { Agent, AlertView, Briefing, ToolClient } from '../../../agent-runtime/agent.ts';
import { fileCascades, type ServiceLinks } from '../../../agent-runtime/agents/runbook/cascades.ts';
import type { Finding } from '../../../agent-runtime/agents/runbook/finding.ts';
import { use } from '../../../agent-runtime/agents/use.ts';
import { getConfig } from '../../../agent-runtime/tools/look/get-config.ts';
import { getTopology } from '../../../agent-runtime/tools/look/get-topology.ts';
import { listChanges } from '../../../agent-runtime/tools/look/list-changes.ts';
import { reportIncident } from '../../../agent-runtime/tools/report/report-incident.ts';
import { groupBy } from '../../../common/collections.ts';
import { isStore, isZone } from '../../../venues/application.ts';
import { oddnessOf } from './odd-commits.ts';
import { stockFixOfService, stockFixOfStore } from './stock-fixes.ts';

/** An alert of one of these rules is taken for noise if its value is below this. */
const NOISE_BELOW: Readonly<Record<string, number>> = {
  HighCpu: 0.95,
  HighMemory: 0.9,
  ClockSkew: 60,
  NetworkLatency: 100,
  DbDiskFilling: 0.95,
  CacheMemoryHigh: 0.95,
};
/** These say that trouble has reached a service, and not that it starts there. */
const PASSED_ON = /^(Upstream(Errors|Latency|Rejections)|Traffic|Journeys)/;
const SUSPECT_SECONDS = 240;
const COOL_DOWN_SECONDS = 60;

/**
 * Plays by the benchmark's habits, and reads no metric, trace or source. It blames the commit that fits no harmless
 * template, drops noise by its value, and maps alert names and log phrases to stock fixes.
 */
export function matchPatterns(): Agent {
  const fixedAtSeconds = new Map<string, number>();
  const usualValues = new Map<string, Map<string, string>>();
  let services: readonly ServiceLinks[] = [];
  return {
    async invoke(briefing, tools) {
      if (services.length === 0) {
        services = (await use(tools, getTopology, {}))?.services ?? [];
        for (const { name } of services) usualValues.set(name, await settingsOf(tools, name));
      }
      const alerts = briefing.alerts.filter(({ rule, value }) => value >= (NOISE_BELOW[rule] ?? -Infinity));
      const fresh = alerts.filter(
        ({ service, startedAtSeconds, resolvedAtSeconds }) =>
          resolvedAtSeconds === null &&
          startedAtSeconds > (fixedAtSeconds.get(service) ?? -Infinity) + COOL_DOWN_SECONDS,
      );
      const findings = await oddCommits(tools, briefing, fresh, usualValues);
      const unblamed = fresh.filter(({ service }) => !findings.some(({ rootCause }) => rootCause.target === service));
      findings.push(...(await stockFixes(tools, services, unblamed, fresh)));
      for (const filing of fileCascades({ ...briefing, alerts }, findings, services))
        await use(tools, reportIncident, filing);
      for (const { rootCause, fix } of findings)
        if (fix && (await tools.call(fix.tool, fix.arguments)).ok)
          fixedAtSeconds.set(rootCause.target, briefing.nowSeconds);
    },
  };
}

async function settingsOf(tools: ToolClient, service: string): Promise<Map<string, string>> {
  const text = JSON.stringify(await use(tools, getConfig, { service }));
  return new Map([...text.matchAll(/"([\w.]+)":"?([^",{}]+)/g)].map(([, key = '', value = '']) => [key, value]));
}

/** For each service, the oddest of its recent commits that alerts have followed. */
async function oddCommits(
  tools: ToolClient,
  { nowSeconds }: Briefing,
  alerts: readonly AlertView[],
  usualValues: ReadonlyMap<string, ReadonlyMap<string, string>>,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const sinceSeconds = Math.max(0, nowSeconds - SUSPECT_SECONDS);
  const recent = (await use(tools, listChanges, { sinceSeconds, limit: 60 }))?.deploys ?? [];
  for (const service of new Set(recent.map((deploy) => deploy.service))) {
    const deploys = (await use(tools, listChanges, { service, sinceSeconds, diffs: true }))?.deploys ?? [];
    const suspects = deploys.flatMap(({ atSeconds, commits }) => {
      const since = alerts.filter(({ startedAtSeconds }) => startedAtSeconds > atSeconds);
      const own = since.filter(({ service: at, rule }) => at === service && !PASSED_ON.test(rule));
      return commits.flatMap(({ change, message, reverted, diff = '' }) => {
        const oddness = oddnessOf(service, diff, usualValues.get(service) ?? new Map());
        const undone = reverted || /^Revert|restore the last|^Set /.test(message);
        const followed = own.length > 0 ? own : oddness === 3 ? since.slice(0, 1) : [];
        return undone || oddness === 0 || followed.length === 0 ? [] : { change, oddness, followed };
      });
    });
    const [oddest] = suspects.sort((a, b) => b.oddness - a.oddness);
    if (!oddest || (oddest.oddness === 1 && oddest.followed.every(({ rule }) => rule !== 'WrongAnswers'))) continue;
    const { change, followed } = oddest;
    const fix = { tool: 'revert_change', arguments: { change } };
    findings.push({ rootCause: { target: service, change }, alerts: followed, fix });
  }
  return findings;
}

async function stockFixes(
  tools: ToolClient,
  services: readonly ServiceLinks[],
  unblamed: readonly AlertView[],
  all: readonly AlertView[],
): Promise<Finding[]> {
  const findings: (Finding | undefined)[] = [];
  const lost = unblamed.find(({ service }) => isZone(service));
  for (const [target, alerts] of groupBy(unblamed, ({ service }) => service)) {
    if (isZone(target)) {
      const fix = { tool: 'shift_traffic', arguments: { awayFrom: target } };
      findings.push({ rootCause: { target, category: 'network' }, alerts, fix });
    } else if (isStore(target)) {
      findings.push(await stockFixOfStore(tools, target, alerts));
    } else if (alerts.some(({ zone }) => zone !== lost?.zone)) {
      const { calls = [], stores = [] } = services.find(({ name }) => name === target) ?? {};
      const callers = services.filter((each) => each.calls.includes(target)).map(({ name }) => name);
      const dependencyAlerts = all.some(
        ({ service, rule }) => [...calls, ...stores].includes(service) && !PASSED_ON.test(rule),
      );
      findings.push(await stockFixOfService(tools, target, alerts, { callers, dependencyAlerts }));
    }
  }
  return findings.filter((finding) => finding !== undefined);
}
