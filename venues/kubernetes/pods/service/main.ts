/** The process in a service's pod. */

import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { servesProbe } from '../../../runtime/directory.ts';
import { type Engine, GuestFailure } from '../../../runtime/engine.ts';
import { nativeEngine } from '../../../runtime/native.ts';
import { HEALTH_PATH } from '../../../runtime/settings.ts';
import { WallTimeLimit } from '../../../runtime/wall-time-limit.ts';
import { readRelease, variable } from '../environment.ts';
import { EXPOSITION_TYPE } from '../exposition.ts';
import { KEEP_ALIVE_MS } from '../http.ts';
import { ADMIN_PORT, type ServiceApi, type ServiceRelease } from '../protocol.ts';
import { RPC_PATH, rpcHandler } from '../rpc.ts';
import { hopServer } from '../wire.ts';
import { ServicePod } from './service-pod.ts';

const REPORT_MS = 2000;
/** A pod that is told to stop serves on until the nodes have stopped sending it connections. */
const DRAIN_MS = 3000;
const LAST_REQUESTS_MS = 1500;

const release = readRelease<ServiceRelease>();
const engine: Engine =
  release.source?.trusted && !release.application.sandboxed
    ? nativeEngine
    : (await import('../../../runtime/sandbox.ts')).sandboxEngine(new WallTimeLimit(() => undefined));
const pod = new ServicePod(release, () => engine);
const { port, image } = pod.platform;
let draining = false;

const report = (): Promise<boolean> =>
  pod.report().then(
    () => true,
    () => false,
  );

const rpc = rpcHandler<ServiceApi>({
  direct: async (directive) => pod.direct(directive),
  kill: async () => void setImmediate(() => process.kill(process.pid, 'SIGKILL')),
});
createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
  if (request.url === RPC_PATH) rpc(request, response);
  else if (request.url === '/metrics') response.setHeader('content-type', EXPOSITION_TYPE).end(String(pod.exposition));
  else response.writeHead(request.url === HEALTH_PATH ? 200 : 404).end();
}).listen(ADMIN_PORT);

const server = hopServer({
  serve: pod.serve,
  draining: () => draining,
  statusOf(path) {
    if (servesProbe(release.application.name, release.service, path)) return 200;
    pod.log('warn', `GET ${path} 404`);
    return 404;
  },
});

async function drain(): Promise<void> {
  draining = true;
  server.closeIdleConnections();
  await sleep(DRAIN_MS);
  await Promise.race([new Promise((resolve) => server.close(resolve)), sleep(LAST_REQUESTS_MS)]);
  await report();
  process.exit(0);
}
process.once('SIGTERM', () => void drain());

pod.log('info', `starting ${release.service}, revision ${variable('REVISION')}, on ${image}`);
// The pod must know its conditions, the shifts and the time before it serves a request.
while (!(await report())) await sleep(REPORT_MS / 4);
try {
  await pod.container.start(release.source);
} catch (error) {
  if (!(error instanceof GuestFailure)) throw error;
  pod.fail(error);
}
server.listen(port, () => pod.log('info', `listening on port ${port}`));
for (;;) await sleep(REPORT_MS).then(report);
