import { expect, test } from 'vitest';
import { briefingText } from '../../agent-runtime/agents/model/briefing-text.ts';
import { AlertHistory } from '../../agent-runtime/alert-history.ts';
import { callTool } from '../../agent-runtime/tools/call.ts';
import { TOOLS } from '../../agent-runtime/tools/index.ts';
import { playScript } from '../support/play.js';

const fire = (history, id, state = 'fired') => history.record({ state, alert: { id, summary: 'x'.repeat(200) } }, 0);
const list = (alertHistory, args) =>
  callTool({ tools: TOOLS }, { alertHistory, clock: { now: () => 0 } }, 'list_alerts', args);

test('following the cursor gives every change once, however many replies it takes', async () => {
  const history = new AlertHistory();
  const ids = Array.from({ length: 400 }, (_, index) => `A${index + 1}`);
  for (const id of ids) fire(history, id);
  fire(history, 'A1', 'resolved');
  const seen = [];
  let page = { cursor: 0 };
  do {
    page = (await list(history, { after: page.cursor, limit: 500 })).result;
    expect(page.alerts.length).toBeLessThan(ids.length);
    seen.push(...page.alerts.map(({ id }) => id));
  } while (page.omitted > 0);
  expect(seen).toEqual([...ids.slice(1), 'A1']);
  expect((await list(history, { after: page.cursor })).result).toEqual({ alerts: [], omitted: 0, cursor: 401 });
  expect((await list(history, { after: 399, state: 'firing' })).result).toMatchObject({
    alerts: [{ id: 'A400' }],
    cursor: 401,
  });
  expect((await list(history, { after: 402 })).error).toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('the latest is 401'),
  });
});

test.each([undefined, 500])('in a storm, `before` reaches every alert, with a limit of %s', async (limit) => {
  const history = new AlertHistory();
  const ids = Array.from({ length: 400 }, (_, index) => `A${index + 1}`);
  for (const id of ids) fire(history, id);
  const seen = [];
  let reply;
  do {
    reply = await list(history, { before: seen.at(-1), limit });
    seen.push(...reply.result.alerts.map(({ id }) => id));
    expect([reply.truncated, reply.result.omitted]).toEqual([undefined, ids.length - seen.length]);
    // The alert that marks the place may resolve between two pages.
    fire(history, seen.at(-1), 'resolved');
  } while (reply.result.omitted > 0);
  expect(seen).toEqual(ids.toReversed());
  expect((await list(history, { before: 'A401' })).error.message).toBe('before: there is no alert A401');
  expect((await list(history, { before: 'A9', after: 0 })).error.kind).toBe('invalid');
});

test("a briefing has the world's date and says what is new, and a resumed run counts alike", async () => {
  const briefings = [];
  const look = async ({ briefing, use }) => {
    const { previousCursor, cursor, fired, resolved } = briefing.news;
    const last = briefings.at(-1);
    const idsOf = (alerts) => alerts.map(({ id }) => id).sort();
    const earlier = (id) => last?.alerts.find((alert) => alert.id === id);
    expect(previousCursor).toBe(last?.news.cursor ?? 0);
    expect(fired.toSorted()).toEqual(idsOf(briefing.alerts.filter(({ id }) => !earlier(id))));
    expect(resolved.toSorted()).toEqual(
      idsOf(
        briefing.alerts.filter(({ id, resolvedAtSeconds }) => resolvedAtSeconds && !earlier(id)?.resolvedAtSeconds),
      ),
    );
    const changes = await use('list_alerts', { after: previousCursor });
    const changed = idsOf(briefing.alerts.filter(({ id }) => fired.includes(id) || resolved.includes(id)));
    expect([idsOf(changes.alerts), changes.cursor]).toEqual([changed, cursor]);
    const text = briefingText(briefing, 20_000);
    expect((text.match(/^A\d+(?= .* new$)/gm) ?? []).sort()).toEqual(changed);
    expect(text).toContain(`list_alerts with after=${cursor}`);
    expect(text).toContain(briefing.date);
    expect((await use('inspect_balancer', { service: 'cart' })).date).toBe(briefing.date);
    if (briefing.nowSeconds === 60) await use('restart', { service: 'cart' });
    briefings.push(briefing);
  };
  const script = Object.fromEntries([0, 30, 60, 90, 120, 150].map((at) => [at, look]));
  const { events } = await playScript({ faults: { 'wedged-pod/cart': 5 }, seconds: 180, script });
  expect(briefings[3].date).toBe('2030-01-07T09:01:30.000Z');
  const resolving = briefings.findLast(({ news }) => news.resolved.length > 0);
  const recalled = new AlertHistory();
  const upTo = events.findIndex(
    ({ type, invocation }) => type === 'invocation.started' && invocation === resolving.invocation,
  );
  for (const event of events.slice(0, upTo)) recalled.recall(event);
  expect(recalled.takeNews()).toEqual(resolving.news);
});
