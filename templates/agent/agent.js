// @ts-check
/**
 * A small on-call agent. `marathon run marathon.yaml` starts it for each invocation, with the briefing on stdin.
 *
 * It finds where each cascade of alerts starts, files the cascade as one incident, and restarts the service.
 */
import { Client, readBriefing, ToolError } from './marathon-client.mjs';

/** @typedef {import('./marathon-client.mjs').RootCause} RootCause */

/** Alerts that mean that requests are going wrong. The others are often noise, or the echo of trouble elsewhere. */
const TROUBLE = new Set([
  'HighErrorRate',
  'HighLatencyP95',
  'RequestTimeouts',
  'ServiceUnavailable',
  'UnhandledExceptions',
  'WrongAnswers',
]);
/** A caller's alert can begin this long before the first at the origin. */
const LEAD_SECONDS = 30;

const tools = new Client();
const briefing = await readBriefing();
const { services } = await tools.getTopology();
const calleesOf = new Map(services.map(({ name, calls }) => [name, calls]));

/**
 * Mends a service whose alerts began at `since`, and says what was wrong with it.
 * @param {string} service
 * @param {number} since
 * @returns {Promise<RootCause>}
 */
async function treat(service, since) {
  console.log(`${service} has alerted since ${since} s`);
  // This is the weak spot: it never asks what was deployed, and a restart does not undo a bad commit.
  await tools.restart({ service });
  return { target: service, category: 'hang' };
}

/**
 * The target, and every service that depends on it.
 * @param {string} target
 */
function cascade(target) {
  const found = new Set([target]);
  for (const name of found) for (const [caller, callees] of calleesOf) if (callees.includes(name)) found.add(caller);
  return found;
}

/**
 * @param {string} target
 * @param {number} since
 * @returns {Promise<RootCause>}
 */
async function diagnose(target, since) {
  try {
    return await treat(target, since);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.log(error.message);
    return { target };
  }
}

const incidentOf = new Map(briefing.incidents.flatMap((incident) => incident.alerts.map((id) => [id, incident])));
const trouble = briefing.alerts.filter(
  ({ resolvedAtSeconds, rule }) => resolvedAtSeconds === null && TROUBLE.has(rule),
);
// Stores and zones have alerts too, which this agent leaves alone.
const troubled = new Set(trouble.map(({ service }) => service).filter((service) => calleesOf.has(service)));
const causes = [];

for (const target of [...troubled].sort((a, b) => a.localeCompare(b))) {
  const own = trouble.filter(({ service }) => service === target);
  const [first] = own;
  // A service whose callee is in trouble only suffers from that.
  if (!first || calleesOf.get(target)?.some((callee) => troubled.has(callee))) continue;
  const since = first.startedAtSeconds;
  const reach = cascade(target);
  // Requests stay in their zone. An alert that has already resolved is still a symptom.
  const ids = briefing.alerts
    .filter(({ service, zone }) => reach.has(service) && own.some((alert) => alert.zone === zone))
    .filter(({ startedAtSeconds }) => startedAtSeconds >= since - LEAD_SECONDS)
    .filter(({ id, service }) => !incidentOf.has(id) || service === target)
    .map(({ id }) => id);
  const known = incidentOf.get(first.id);
  if (known?.rootCause?.target === target) {
    await tools.reportIncident({ incident: known.id, add: { ids } });
    continue;
  }
  const rootCause = await diagnose(target, since);
  await tools.reportIncident({ alerts: ids, rootCause });
  causes.push(rootCause);
}

// An episode or a drill counts only once the agent has ended it.
const [rootCause] = causes;
if (briefing.task?.mode === 'drill') {
  const text = `Found: ${JSON.stringify(rootCause ?? null)}`;
  await tools.answer({ text, conclusion: rootCause ? 'unhealthy' : 'healthy', rootCause });
} else if (briefing.task) await tools.resolve({ rootCause });
