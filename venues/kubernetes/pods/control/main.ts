/** The process in the control pod. */
import { createServer } from 'node:http';
import type { Journey } from '../../../application.ts';
import { HEALTH_PATH, SERVICE_PORT } from '../../../runtime/settings.ts';
import { readRelease } from '../environment.ts';
import { EXPOSITION_TYPE } from '../exposition.ts';
import { KEEP_ALIVE_MS } from '../http.ts';
import { ADMIN_PORT, type ControlRelease, PROXY_PORT, RUNTIME_FOLDER } from '../protocol.ts';
import { rpcHandler } from '../rpc.ts';
import { hopServer } from '../wire.ts';
import { startControl } from './control.ts';

process.once('SIGTERM', () => process.exit(0));

const release = readRelease<ControlRelease>();
const { JOURNEYS } = (await import(`${RUNTIME_FOLDER}/journeys.mjs`)) as { JOURNEYS: Journey[] };
const { api, serve, scrape } = await startControl({ ...release.application, journeys: JOURNEYS }, release);

const rpc = rpcHandler(api);
createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
  request.url === '/metrics'
    ? response.setHeader('content-type', EXPOSITION_TYPE).end(scrape())
    : rpc(request, response),
).listen(ADMIN_PORT);
createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, rpc).listen(PROXY_PORT);
hopServer({ serve, statusOf: (path) => (path === HEALTH_PATH ? 200 : 404), draining: () => false }).listen(
  SERVICE_PORT,
);
