import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { marathon } from '../support/cli.js';
import { startDaemon } from '../support/daemon.js';
import { scratch } from '../support/scratch.js';

test('the daemon serves only its own user, refuses what cannot run, and shares its state with no other', async () => {
  const folder = scratch();
  const { url, token, ask } = await startDaemon(folder);
  const statusWith = async (headers) =>
    (await once(request(`${url}/health`, { headers }).end(), 'response'))[0].resume().statusCode;
  const authorization = `Bearer ${token}`;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await statusWith({ authorization })).toBe(200);
  expect(await statusWith({ authorization, origin: url })).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: authorization.slice(0, -1) })).toBe(401);
  expect(await statusWith({ authorization, host: 'localhost.example.test' })).toBe(403);
  for (const origin of ['http://example.test', 'http://127.0.0.1:1', 'null'])
    expect(await statusWith({ authorization, origin })).toBe(403);
  expect(statSync(join(folder, 'state', 'token')).mode & 0o077).toBe(0);

  const refusalOf = async (path, body) => {
    const response = await ask(path, body && { method: 'POST', body });
    return `${response.status} ${(await response.json()).error}`;
  };
  expect(await refusalOf('/runs', '{')).toMatch(/^400 the body is not JSON/);
  expect(await refusalOf('/runs', '{"options": {"sed": 3}}')).toMatch(/^400 --sed is not a field here.*seed/);
  expect(await refusalOf('/runs', '{"options": {"seed": -3}}')).toMatch(/^400 --seed "-3"/);
  expect(await refusalOf('/runs', '{"folder": "here"}')).toMatch(/^400 .*absolute/);
  expect(await refusalOf('/runs/7')).toBe('404 there is no run 7');
  expect(await (await ask('/runs')).json()).toEqual([]);
  expect(readdirSync(join(folder, 'state'))).not.toContain('runs');

  expect(await marathon(folder, ['daemon', '--port', '0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`is in use by the daemon with process id`),
  });
});
