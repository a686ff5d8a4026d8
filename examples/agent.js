// marathon run -- node examples/agent.js
// Blames the newest deploy of each service whose alerts began soon after it, and rolls that back.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';

/** @param {string} tool @param {object} args */
async function call(tool, args) {
  const response = await fetch(`${process.env.MARATHON_URL}/tools/${tool}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.MARATHON_TOKEN}` },
    body: JSON.stringify(args),
  });
  const reply = await response.json();
  if (!reply.ok) console.error(`${tool}: ${reply.error.message}`);
  return reply.result;
}

const briefing = await json(process.stdin);
const firing = briefing.alerts.filter((alert) => alert.resolvedAtSeconds === null);
// The current folder is the workspace, which lasts for the whole run.
const handled = existsSync('handled.json') ? JSON.parse(readFileSync('handled.json', 'utf8')) : [];

for (const service of new Set(firing.map((alert) => alert.service))) {
  const alerts = firing.filter((alert) => alert.service === service);
  const incident = `${service}-${alerts[0].id}`;
  if (handled.includes(incident)) continue;
  const [deploy] = (await call('list_changes', { service, limit: 1 }))?.deploys ?? [];
  const delay = alerts[0].startedAtSeconds - (deploy?.atSeconds ?? -Infinity);
  const suspect = delay >= 0 && delay < 90;
  const rootCause = suspect ? { target: service, change: deploy.commits.at(-1).change } : { target: service };
  await call('report_incident', { incident, alerts: alerts.map((alert) => alert.id), rootCause });
  if (suspect) await call('rollback', { service });
  handled.push(incident);
  writeFileSync('handled.json', JSON.stringify(handled));
}
