/** The process in the watchdog's pod. If the harness's heartbeats stop, it restores the user's namespace and exits. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, SECOND } from '../../../common/duration.ts';
import { messageOf, orElse } from '../../../common/errors.ts';
import type { Rest } from '../../kubernetes/api/objects.ts';
import { podClock, readRelease } from '../../kubernetes/pods/environment.ts';
import { KEEP_ALIVE_MS } from '../../kubernetes/pods/http.ts';
import { PROXY_PORT } from '../../kubernetes/pods/protocol.ts';
import { rpcHandler } from '../../kubernetes/pods/rpc.ts';
import { notify } from '../notice.ts';
import { closeAndRestore } from '../undo.ts';
import type { WatchdogApi, WatchdogRelease } from './protocol.ts';
import { exchange } from './request.ts';
import { users } from './users.ts';

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const RETRY_MS = 5 * SECOND;

// A pod that is evicted must not count as done, or the Job would make no other.
process.once('SIGTERM', () => process.exit(1));

const release = readRelease<WatchdogRelease>();
const { spec, runNamespace } = release;
const clock = podClock();
let heardMs = performance.now();

const rest: Rest = async (method, path, body) => {
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port } = process.env;
  const url = new URL(`https://${host.includes(':') ? `[${host}]` : host}:${port}${path}`);
  const headers = {
    authorization: `Bearer ${readFileSync(`${ACCOUNT}/token`, 'utf8')}`,
    'content-type': 'application/json',
  };
  const answer = await exchange(url, { method, headers, ca: readFileSync(`${ACCOUNT}/ca.crt`) }, JSON.stringify(body));
  if (answer.status >= 500 || answer.status === 429 || answer.status === 401)
    throw new Error(`the API server is away: ${answer.body}`);
  return { status: answer.status, body: orElse<unknown>(null, () => JSON.parse(answer.body)) };
};

const api: WatchdogApi = { ...users(release, clock), beat: async () => void (heardMs = performance.now()) };
const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, rpcHandler(api)).listen(PROXY_PORT);

while (performance.now() - heardMs < spec.safety.restoreAfterMs) await sleep(SECOND);
clock.stop();
server.close().closeAllConnections();
for (; ; await sleep(RETRY_MS)) {
  try {
    const restoration = await closeAndRestore(rest, runNamespace);
    const reason = `the harness was not heard from for ${formatDuration(spec.safety.restoreAfterMs)}`;
    console.log(JSON.stringify({ reason, ...restoration }));
    await notify(spec, { outcome: 'abandoned', reason, restoration }, console.error);
    process.exit(0);
  } catch (error) {
    console.error(messageOf(error));
  }
}
