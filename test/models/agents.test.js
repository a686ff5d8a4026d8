import { expect, test } from 'vitest';
import { briefingText } from '../../agent-runtime/agents/model/briefing-text.ts';
import { updateCases } from '../../agent-runtime/agents/model/triage-cases.ts';
import { APIS, restarter } from '../support/model-server.js';
import { idle, runModel } from '../support/run-agent.js';

const api = APIS['OpenAI Chat Completions'];
const DONE = { text: 'Done.' };
const inTurn =
  (...answers) =>
  () =>
    answers.shift() ?? DONE;
const openings = (requests) => requests.filter(({ turns }) => turns.length === 1).map(({ turns }) => turns[0].text);
const alert = (id, rule, service, startedAtSeconds, resolvedAtSeconds = null) => ({
  id,
  rule,
  service,
  zone: 'zone-a',
  value: 1,
  threshold: 0,
  startedAtSeconds,
  resolvedAtSeconds,
});

test('react is shown its notes at the next invocation', async () => {
  const { requests } = await runModel(
    inTurn({ calls: [['end_invocation', { notes: 'watch cart' }]] }),
    { ...api, agent: 'react' },
    idle(2),
  );
  expect(openings(requests).map((text) => text.includes('watch cart'))).toEqual([false, true]);
});

test('plain sees only its latest observation', async () => {
  const { requests } = await runModel(
    inTurn({ calls: [['get_topology']] }, { calls: [['list_workloads']] }),
    { ...api, agent: 'plain' },
    idle(),
  );
  expect(openings(requests).map((text) => text.match(/^\w+(?= \{\} gave)/gm))).toEqual([
    null,
    ['get_topology'],
    ['list_workloads'],
  ]);
});

test('guided turns down a malformed call, a hasty fix and giving up, each at no cost', async () => {
  const restart = { calls: [['restart', { service: 'cart' }]] };
  const findings = {
    calls: [['get_topology'], ['list_workloads'], ['report_incident', { alerts: [], rootCause: { target: 'cart' } }]],
  };
  const { tools } = await runModel(
    inTurn({ calls: [['get_logs', {}]] }, restart, findings, DONE, restart),
    { ...api, agent: 'guided' },
    idle(),
  );
  expect(tools).toEqual(['read_file', 'get_topology', 'list_workloads', 'report_incident', 'restart']);
});

test('guided lets a reply through after two prompts', async () => {
  const restart = { calls: [['restart', { service: 'cart' }]] };
  const { tools } = await runModel(inTurn(restart, restart, restart), { ...api, agent: 'guided' }, idle());
  expect(tools).toEqual(['read_file', 'restart']);
});

test("triage puts a caller's symptoms with their origin, oldest case first", () => {
  const services = [
    { name: 'web', calls: ['cart', 'auth'], stores: [] },
    { name: 'cart', calls: [], stores: ['cache'] },
  ];
  const alerts = [
    alert('A1', 'HighCpu', 'auth', 10),
    alert('A2', 'UpstreamErrors', 'web', 200),
    alert('A3', 'CacheClientErrors', 'cart', 200),
    alert('A4', 'StoreErrors', 'cache', 210),
    alert('A5', 'HighMemory', 'web', 220, 230),
  ];
  expect(updateCases([], alerts, services).map(({ target, alerts: ids }) => [target, ids])).toEqual([
    ['auth', ['A1']],
    ['cache', ['A2', 'A3', 'A4']],
  ]);
});

test('triage tells the model of a fix that did not work', async () => {
  const useless = ({ turns }) =>
    turns.length === 1 && turns[0].text.includes('start at search')
      ? { calls: [['scale', { service: 'search', replicas: 1 }], ['close_case']] }
      : DONE;
  const { requests } = await runModel(useless, { ...api, agent: 'triage', cadence: '35s' }, { seconds: 180 });
  const told = openings(requests).filter((text) => text.includes('start at search'));
  expect(told.map((text) => text.includes('These fixes did not clear it:\nscale'))).toEqual([false, true]);
});

test('rag retrieves a runbook for the alerts, and later its own incident', async () => {
  const answer = (prompt) =>
    prompt.turns[0].text.startsWith('Invocation 4') && prompt.turns.length === 1
      ? { calls: [['search_knowledge', { query: 'search RequestTimeouts' }]] }
      : restarter(prompt);
  const { requests, result } = await runModel(answer, { ...api, agent: 'rag' }, { seconds: 240 });
  expect(openings(requests)[1]).toContain('Runbook: Slow requests');
  expect(requests.at(-1).turns.at(-1).results[0].text).toMatch(
    /Past incident on search.*you blamed hang.*You did: restart/,
  );
  expect(result.score).toBe(100);
});

test('the briefing of a 24-hour run fits its room, with the newest alerts', () => {
  const alerts = Array.from({ length: 30_000 }, (_, index) =>
    alert(`A${index}`, 'HighErrorRate', 'cart', 2.88 * index, index % 10 ? 2.88 * index + 60 : null),
  );
  const incidents = alerts.map(({ id, startedAtSeconds }) => ({
    id,
    alerts: [id],
    rootCause: null,
    summary: 'x'.repeat(4000),
    updatedAtSeconds: startedAtSeconds,
  }));
  const text = briefingText(
    { invocation: 720, nowSeconds: 86_400, budgetSeconds: 110, alerts, incidents, pendingOperations: [] },
    10_000,
  );
  expect(text.length).toBeLessThanOrEqual(10_000);
  expect(text).toContain('A29990 HighErrorRate');
});

test('a long conversation stays within the context budget', async () => {
  const reads = Array.from({ length: 15 }, () => ({
    calls: [['read_source', { path: 'shop/services/checkout/index.js' }], ['list_workloads']],
  }));
  const { requests, outcomes } = await runModel(inTurn(...reads), { ...api, contextBudget: '16000' }, idle());
  const sizes = requests.map(
    ({ system, turns, body }) =>
      system.length +
      JSON.stringify(body.tools).length +
      turns
        .flatMap((turn) => turn.results ?? [turn])
        .map(({ text }) => text ?? '')
        .join('').length,
  );
  expect([outcomes, requests.length]).toEqual([['finished'], 16]);
  expect(Math.max(...sizes)).toSatisfy((chars) => chars > 2 * 16_000 && chars <= 3 * 16_000);
});
