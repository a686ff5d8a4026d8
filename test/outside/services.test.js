import { once } from 'node:events';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { external } from '../../agent-runtime/agents/outside/external.ts';
import { TOOLS } from '../../agent-runtime/tools/index.ts';
import { dateMs } from '../../common/date.ts';
import { InputError, resume, run, score } from '../../library/index.ts';
import { marathon } from '../support/cli.js';
import { idle, runAgent } from '../support/run-agent.js';
import { scratch } from '../support/scratch.js';
import { serve } from '../support/serve.js';

/** Runs the agent `external`, and `client` once it has been told where to attach. */
async function attached(client, invocations) {
  let announce;
  const working = new Promise((resolve) => (announce = resolve)).then(client);
  const stop = new AbortController();
  working.catch(() => stop.abort('the client failed'));
  const ran = await runAgent(
    { agent: 'external', thinkTime: '1s' },
    { ...idle(invocations), announce, signal: stop.signal },
  );
  await working;
  return ran;
}

test('a person works through marathon call', async () => {
  const { tools, outcomes, everything } = await attached(async ({ url, token }) => {
    const call = async (...args) => {
      const { code, json: reply } = await marathon(scratch(), [
        'call',
        ...args,
        '--url',
        url,
        '--token',
        token,
        '--json',
      ]);
      return { code, ...(code < 2 && reply()) };
    };
    expect(await call('get_topology')).toMatchObject({
      code: 1,
      error: { message: expect.stringContaining('call next_invocation') },
    });
    expect(await call('next_invocation')).toMatchObject({ code: 0, result: { invocation: 1 } });
    expect(await call('restart', '{service: cart}')).toEqual({ code: 2 });
    expect(await call('restart', '{"service": "cart"}')).toMatchObject({ code: 0, result: { target: 'cart' } });
    expect(await call('next_invocation')).toMatchObject({ result: { invocation: 2, nowSeconds: 60 } });
    expect(await call('next_invocation')).toMatchObject({ code: 0, result: null });
  }, 2);
  expect([tools, outcomes]).toEqual([['restart'], ['finished', 'finished']]);
  expect(everything()).not.toMatch(/marathon_[0-9a-f]{48}/);
});

test('an attached agent may ask for briefings without what it has seen resolved', async () => {
  let announce;
  const announced = new Promise((resolve) => (announce = resolve));
  const driver = await external({ record: {}, announce });
  onTestFinished(() => driver.close());
  const { url, token } = await announced;
  const next = async (args) => {
    const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(args) };
    return (await fetch(`${url}/tools/next_invocation`, request)).json();
  };
  const alerts = [10, 70, null].map((resolvedAtSeconds, index) => ({ id: `A${index + 1}`, resolvedAtSeconds }));
  const incidents = ['A1', 'A3'].map((id) => ({ id: `of-${id}`, alerts: [id], updatedAtSeconds: 5 }));
  const briefedAt = async (nowSeconds, args) => {
    const context = { signal: new AbortController().signal, uncharged: () => undefined, backends: {} };
    void driver.invoke({ nowSeconds, alerts, incidents }, context);
    const { result } = await next(args);
    return [...result.alerts, ...result.incidents].map(({ id }) => id).join(' ');
  };
  expect(await briefedAt(60, { onlyNew: true })).toBe('A1 A2 A3 of-A1 of-A3');
  expect((await next({ onlyNew: 'yes' })).error).toEqual({
    kind: 'invalid',
    message: expect.stringMatching(/^onlyNew:/),
  });
  expect(await briefedAt(180, { onlyNew: true })).toBe('A2 A3 of-A3');
  expect(await briefedAt(240, { onlyNew: null })).toBe('A1 A2 A3 of-A1 of-A3');
});

test('with onlyNew, the rules and the addresses come only the first time', async () => {
  const fields = [];
  await attached(async ({ url, token }) => {
    for (const onlyNew of [true, true, false, true]) {
      const headers = { authorization: `Bearer ${token}` };
      const request = { method: 'POST', headers, body: JSON.stringify({ onlyNew }) };
      const { result } = await (await fetch(`${url}/tools/next_invocation`, request)).json();
      const standing = ['instructions', 'environment', 'kubeconfig', 'gitUrl'];
      fields.push(result && ['alerts', ...standing].filter((field) => field in result).length);
    }
  }, 3);
  expect(fields).toEqual([5, 1, 5, null]);
});

test('an MCP client has the same tools under the same policy, and a web page has none', async () => {
  const { result } = await attached(async ({ url, mcpUrl, token }) => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(mcpUrl), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toEqual([...TOOLS.keys(), 'next_invocation']);
    expect(client.getInstructions()).toContain('next_invocation');
    expect((await (await fetch(`${url}/tools`)).json()).map(({ name }) => name)).toEqual(names);
    for (const headers of [{ origin: 'https://example.com' }, { host: 'example.com' }]) {
      expect((await once(get(`${url}/tools`, { headers }), 'response'))[0].resume().statusCode).toBe(403);
    }
    expect((await fetch(mcpUrl, { method: 'POST', body: '{}' })).status).toBe(401);
    await client.callTool({ name: 'next_invocation' });
    // The client checks this against the tool's output schema.
    expect((await client.callTool({ name: 'get_topology' })).structuredContent.result.entry).toBe('storefront');
    for (const given of [{ state: null }, '{"state": "all"}']) {
      const params = { name: 'list_alerts', arguments: given };
      const reply = await fetch(mcpUrl, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      });
      expect(await reply.text()).toContain('"isError":false');
    }
    expect(await client.callTool({ name: 'scale', arguments: { service: 'cart', replicas: 0 } })).toMatchObject({
      isError: true,
    });
    await client.callTool({ name: 'next_invocation' });
    await client.close();
  });
  expect(result.forbidden).toBe(1);
});

async function receiver(handle) {
  return (await serve(async (request, response) => handle(await json(request), response, request))).address;
}

test("a webhook is woken with Alertmanager's payload, and works on after it has answered", async () => {
  const [woken, startMs] = [[], dateMs()];
  const address = await receiver(async (payload, response, { url, headers }) => {
    woken.push({ payload, url, login: headers.authorization });
    response.end(JSON.stringify({ done: payload.status !== 'firing' }));
    if (payload.status !== 'firing') return;
    const { url: gateway, token } = payload.marathon;
    const call = (tool, args) =>
      fetch(`${gateway}/tools/${tool}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(args),
      });
    await call('report_incident', { alerts: payload.alerts.map(({ annotations }) => annotations.id) });
    await call('end_invocation', {});
  });
  const { outcomes, result, everything } = await runAgent(
    { url: `http://me:open-sesame@${address}/hook?key=top-secret-key` },
    { seconds: 120 },
  );
  expect([outcomes, result.correlation]).toEqual([['finished', 'finished'], 1]);
  expect(woken).toHaveLength(1);
  expect(woken[0]).toMatchObject({
    url: '/hook?key=top-secret-key',
    login: `Basic ${btoa('me:open-sesame')}`,
    payload: { version: '4', commonLabels: { namespace: 'shop' } },
  });
  expect(woken[0].payload.alerts).toContainEqual(
    expect.objectContaining({
      status: 'firing',
      endsAt: '0001-01-01T00:00:00Z',
      labels: expect.objectContaining({ alertname: 'RequestTimeouts', service: 'search' }),
    }),
  );
  const [{ startsAt }] = woken[0].payload.alerts;
  const { briefing } = woken[0].payload.marathon;
  const sentMs = Date.parse(startsAt) + 1000 * (briefing.nowSeconds - briefing.alerts[0].startedAtSeconds);
  expect([sentMs > startMs - 1000, sentMs <= dateMs()]).toEqual([true, true]);
  expect(everything()).not.toMatch(/open-sesame|top-secret-key/);
});

test('a webhook that fails from the start stops the run', async () => {
  const address = await receiver((_, response) => response.writeHead(503).end('not ready'));
  const { result, notes } = await runAgent({ url: `http://${address}`, cadence: '10s' }, { seconds: 120 });
  expect([result.complete, notes[0]]).toEqual([false, expect.stringContaining('status 503: not ready')]);
});

test('a program runs its own agent through the library, and scores the bundle', async () => {
  const stop = new AbortController();
  const agent = {
    async invoke({ invocation }, tools) {
      if (invocation === 1) await tools.call('restart', { service: 'cart' });
      else stop.abort('enough');
    },
  };
  const result = await run({ agent, schedule: 'short', seed: 3, cadence: '10s', out: scratch(), signal: stop.signal });
  expect(result).toMatchObject({ agent: 'in-process', seed: 3, interventions: 1, complete: false, isolation: 'none' });
  expect(score(result.bundle)).toEqual(result);
  await expect(run({ agent, seed: 1.5 })).rejects.toThrow(InputError);
});

test('a program resumes a run with its own agent, and not without it', async () => {
  const suspension = new AbortController();
  const seen = [];
  const agent = {
    async invoke({ invocation }) {
      if (seen.push(invocation) === 2) suspension.abort('a break');
    },
  };
  const { path } = await runAgent(
    { schedule: 'short', cadence: '10s' },
    { agent, suspend: suspension.signal, resumeWith: [] },
  ).catch((error) => error);
  await expect(resume(path)).rejects.toThrow('was part of a program');
  const stop = new AbortController();
  const again = { invoke: async ({ invocation }) => (seen.push(invocation), stop.abort('enough')) };
  const { notes } = await resume(path, { agent: again, signal: stop.signal });
  expect([seen, notes]).toEqual([[1, 2, 2], expect.arrayContaining([expect.stringContaining('started again: 2')])]);
});
