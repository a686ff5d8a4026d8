import type { ModeName } from '../../../bundles/task.ts';
import { groupBy } from '../../../common/collections.ts';
import { isStore, isZone } from '../../../venues/application.ts';
import type { Agent, AlertView, ToolClient } from '../../agent.ts';
import { getTopology } from '../../tools/look/get-topology.ts';
import { listChanges } from '../../tools/look/list-changes.ts';
import { readFile } from '../../tools/remember/read-file.ts';
import { writeFile } from '../../tools/remember/write-file.ts';
import { answer } from '../../tools/report/answer.ts';
import { escalate, resolve } from '../../tools/report/declare.ts';
import { reportIncident } from '../../tools/report/report-incident.ts';
import { follow, use } from '../use.ts';
import { fileCascades, type ServiceLinks, unfiledAlerts } from './cascades.ts';
import { anyOf, type Finding } from './finding.ts';
import { examineService, hasOwnTrouble } from './services.ts';
import { examineStore } from './stores.ts';
import { needsAction } from './warnings.ts';

const NOTES = 'last-fix.json';
/** After a fix, alerts take a while to clear. Until then the target is left alone, unless new alerts begin. */
const COOL_DOWN_SECONDS = 60;
const DEPLOY_LOOKBACK_SECONDS = 900;

/** When each target was last fixed. */
type Notes = Record<string, number>;

/** Fixed rules, as a team's runbook would have them. It sees only what any agent sees. */
export function runbook(): Agent {
  return {
    async invoke(whole, tools) {
      const briefing = { ...whole, alerts: whole.alerts.filter(needsAction) };
      const { alerts, nowSeconds, task } = briefing;
      const firing = alerts.filter(({ resolvedAtSeconds }) => resolvedAtSeconds === null);
      if (!task && firing.length === 0 && unfiledAlerts(briefing).length === 0) return;
      const services = (await use(tools, getTopology, {}))?.services ?? [];
      if (task) return conclude(tools, task.mode, await investigate(tools, services, firing, nowSeconds));
      const notes = JSON.parse((await use(tools, readFile, { path: NOTES }))?.content ?? '{}') as Notes;
      const fresh = firing.filter(
        ({ service, startedAtSeconds }) => startedAtSeconds > (notes[service] ?? -Infinity) + COOL_DOWN_SECONDS,
      );

      const findings = fresh.length > 0 ? await investigate(tools, services, fresh, nowSeconds) : [];
      for (const { rootCause, fix } of findings)
        if (fix && (await tools.call(fix.tool, fix.arguments)).ok) notes[rootCause.target] = nowSeconds;
      for (const filing of fileCascades(briefing, findings, services)) await use(tools, reportIncident, filing);
      await use(tools, writeFile, { path: NOTES, content: JSON.stringify(notes) });
    },
  };
}

/** A runbook cannot read a question, so it answers every question with its findings. */
async function conclude(tools: ToolClient, mode: ModeName, findings: readonly Finding[]): Promise<void> {
  const [rootCause, ...others] = findings.map((finding) => finding.rootCause);
  if (mode === 'drill') {
    const text = rootCause ? `The trouble starts at ${rootCause.target}.` : 'No rule found anything wrong.';
    await use(tools, answer, { text, rootCause, conclusion: rootCause ? 'unhealthy' : 'healthy' });
    return;
  }
  const fixes = findings.flatMap(({ fix, rootCause: { target } }) => (fix ? { ...fix, target } : []));
  await follow(fixes, tools);
  const fix = fixes[0] && { action: fixes[0].tool, target: fixes[0].target };
  await use(tools, fix ? resolve : escalate, { rootCause, otherCauses: others.slice(0, 3), fix });
}

async function investigate(
  tools: ToolClient,
  services: readonly ServiceLinks[],
  firing: readonly AlertView[],
  nowSeconds: number,
): Promise<Finding[]> {
  // While a whole zone is in trouble, every service in it looks ill, so its alerts all go to the zone.
  const lost = firing.find(
    ({ service, rule, value }) =>
      isZone(service) && (rule === 'ZoneUnreachable' || (rule === 'NetworkLatency' && value > 200)),
  );
  const byTarget = groupBy(firing, (alert) =>
    alert.zone === lost?.zone && alert.startedAtSeconds >= lost.startedAtSeconds - COOL_DOWN_SECONDS
      ? lost.zone
      : alert.service,
  );
  const sinceSeconds = Math.max(0, nowSeconds - DEPLOY_LOOKBACK_SECONDS);
  const deploys = (await use(tools, listChanges, { sinceSeconds, limit: 30 }))?.deploys ?? [];

  const findings: (Finding | undefined)[] = [];
  for (const [target, alerts] of byTarget) {
    if (target === lost?.zone) {
      findings.push({
        rootCause: { target, category: 'network' },
        alerts,
        fix: { tool: 'shift_traffic', arguments: { awayFrom: target } },
      });
    } else if (isStore(target)) {
      findings.push(await examineStore(tools, target, alerts));
    } else if (!isZone(target)) {
      const { calls = [], stores = [] } = services.find(({ name }) => name === target) ?? {};
      const dependencyUnwell =
        calls.some((callee) => hasOwnTrouble(byTarget.get(callee) ?? [])) ||
        stores.some((store) => anyOf(byTarget.get(store) ?? [], 'StoreErrors', 'StoreLatency'));
      findings.push(
        await examineService(tools, {
          service: target,
          alerts,
          dependencyUnwell,
          deploys: deploys.filter(({ service }) => service === target),
        }),
      );
    }
  }
  return findings.filter((finding) => finding !== undefined);
}
