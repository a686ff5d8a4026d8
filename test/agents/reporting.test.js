import { expect, test } from 'vitest';
import { fileCascades } from '../../agent-runtime/agents/runbook/cascades.ts';
import { AlertHistory } from '../../agent-runtime/alert-history.ts';
import { IncidentBoard } from '../../agent-runtime/incident-board.ts';
import { instructionsFor } from '../../agent-runtime/instructions.ts';
import { reportIncident } from '../../agent-runtime/tools/report/report-incident.ts';
import { loadApp } from '../../apps/index.ts';
import { playScript } from '../support/play.js';

const app = loadApp('shop');
const ALERTS = [
  ['cart', 'zone-a', 100, null],
  ['checkout', 'zone-a', 110, 140],
  ['storefront', 'zone-a', 90, null],
  ['storefront', 'zone-b', 110, null],
  ['search', 'zone-a', 110, null],
  ['storefront', 'zone-a', 10, 50],
].map(([service, zone, startedAtSeconds, resolvedAtSeconds], index) => ({
  id: `A${index + 1}`,
  rule: 'HighErrorRate',
  service,
  zone,
  startedAtSeconds,
  resolvedAtSeconds,
}));
const rootCause = { target: 'cart', category: 'hang' };

function reporting() {
  const events = [];
  const alertHistory = new AlertHistory();
  for (const alert of ALERTS) alertHistory.record({ state: 'firing', alert }, 1000 * alert.startedAtSeconds);
  const context = {
    app,
    invocation: 1,
    incidents: new IncidentBoard(),
    clock: { now: () => 0 },
    alertHistory,
    emit: (event) => events.push(event),
  };
  return { events, report: (args) => reportIncident.run(context, reportIncident.schema.parse(args)) };
}

test.each([
  [{ add: { ids: ['A5'] } }, ['A1', 'A2', 'A5']],
  [{ add: { ids: ['A6', 'A4', 'A5', 'A3', 'A6'], service: 'storefront' } }, ['A1', 'A2', 'A3', 'A4', 'A6']],
  [{ add: { service: 'storefront' } }, ['A1', 'A2', 'A3', 'A4', 'A6']],
  [{ add: { service: 'storefront', zone: 'zone-a', sinceSeconds: 90 } }, ['A1', 'A2', 'A3']],
  [{ remove: { ids: ['A1', 'A5'] } }, ['A2']],
  [{ add: { sinceSeconds: 110 }, remove: { zone: 'zone-b' } }, ['A1', 'A2', 'A5']],
])('a revision with %j keeps the rest of the incident', (change, alerts) => {
  const { events, report } = reporting();
  report({ incident: 'I1', alerts: ['A1', 'A2'], rootCause, summary: 'stuck' });
  report({ incident: 'I1', ...change });
  expect(events[1]).toMatchObject({ alerts, rootCause, summary: 'stuck' });
});

test('a list of alerts replaces the root cause too, and an alert that has moved stays moved', () => {
  const { events, report } = reporting();
  report({ alerts: ['A1', 'A2'], rootCause });
  expect(report({ add: { service: 'checkout' } })).toEqual({
    incident: 'I2',
    alerts: 1,
    added: 1,
    removed: 0,
    takenFrom: ['I1'],
  });
  report({ incident: 'I1', summary: 'still stuck' });
  expect(report({ incident: 'I1', alerts: ['A3'] })).toEqual({ incident: 'I1' });
  expect(events.slice(2)).toMatchObject([
    { alerts: ['A1'], rootCause },
    { alerts: ['A3'], rootCause: undefined },
  ]);
  expect(report({ incident: 'I2', add: { ids: ['A1'] } }).takenFrom).toEqual([]);
});

test.each([
  [{}, 'a new incident needs alerts, add or a rootCause'],
  [{ add: {} }, 'add: give ids, service, journey, zone or sinceSeconds'],
  [{ add: { ids: ['A9'] } }, 'there is no alert A9'],
  [{ add: { service: 'crat' } }, 'did you mean cart'],
  [{ incident: 'I7', remove: { ids: ['A1'] } }, 'there is no incident "I7"'],
])('%j is invalid, and files nothing', (args, message) => {
  const { events, report } = reporting();
  expect(() => report(args)).toThrow(message);
  expect(events).toEqual([]);
});

test("runbook gathers the callers' alerts of that time and zone, resolved or not, and later adds to the incident", () => {
  const briefing = { nowSeconds: 150, alerts: ALERTS, incidents: [] };
  const filed = { incident: 'cart-A1', rootCause };
  expect(fileCascades(briefing, [{ rootCause, alerts: [ALERTS[0]] }], app.services)).toEqual([
    { ...filed, add: { ids: ['A1', 'A2', 'A3'] } },
  ]);
  const incidents = [{ id: 'cart-A1', alerts: ['A1', 'A3'], rootCause, updatedAtSeconds: 120 }];
  expect(fileCascades({ ...briefing, incidents }, [], app.services)).toEqual([{ ...filed, add: { ids: ['A2'] } }]);
});

test.each([
  [{ 'wedged-pod/cart': 10 }, 'Faults come one at a time'],
  [{ 'wedged-pod/cart': 10, 'wedged-pod/search': 20 }, 'Several faults can be active at once'],
])('the instructions of a run of %j say: %s', async (faults, text) => {
  await playScript({
    faults,
    seconds: 26,
    script: { 0: ({ briefing }) => expect(briefing.instructions).toContain(text) },
  });
});

test('the instructions mention noise and skipped invocations only in a run that has them', () => {
  const textFor = (on) =>
    instructionsFor(app, { cadenceMs: 1000, budgetMs: 1000, skipIdle: on, outlook: { noisy: on } });
  expect(textFor(true)).toMatch(/unless no alert is firing.*noise/);
  expect(textFor(false)).not.toMatch(/unless no alert is firing|noise/);
});
