import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { eventually, marathon } from './cli.js';

/** A daemon on the state folder of `folder`, until it is killed or the test ends. */
export async function startDaemon(folder, args = [], options = {}) {
  let child;
  let log = '';
  const ended = marathon(folder, ['daemon', '--port', '0', ...args], (...seen) => ([child, log] = seen), options);
  const url = await Promise.race([
    eventually(() => /"url":"(.*?)"/.exec(log)?.[1]),
    ended.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  const token = readFileSync(join(folder, 'state', 'token'), 'utf8').trim();
  const kill = (signal) => (child.kill(signal), ended);
  const ask = (path, init = {}) =>
    fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  const job = async (id) => (await ask(`/runs/${id}`)).json();
  onTestFinished(() => kill('SIGTERM'));
  return {
    url,
    token,
    kill,
    ask,
    job,
    /** Resolves with the run once it is so. */
    until: (id, holds) => eventually(() => job(id).then((found) => holds(found) && found)),
  };
}
