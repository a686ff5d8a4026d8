/**
 * The process in a zone's reference pod. It runs the known-good code of every service, and takes the target's place in
 * a probe's control journeys. Its calls and store operations travel as those of a service's pod do.
 */
import { StandIns } from '../../../embedded/stand-ins.ts';
import { Mesh } from '../../../runtime/mesh.ts';
import { ownEngine } from '../../../runtime/own-engine.ts';
import { HEALTH_PATH, SERVICE_PORT } from '../../../runtime/settings.ts';
import { hostOf, readRelease, runtimeDepsOf } from '../environment.ts';
import { CONTROL, type ControlApi, type ControlRelease } from '../protocol.ts';
import { peer } from '../rpc.ts';
import { standInStores } from '../service/stand-in-stores.ts';
import { fromWire, hopServer, httpCarrier } from '../wire.ts';

process.once('SIGTERM', () => process.exit(0));

const { application, knownGood } = readRelease<ControlRelease>();
const deps = runtimeDepsOf(application);
const control = peer<ControlApi>(hostOf(CONTROL));
const mesh = new Mesh(
  deps,
  httpCarrier(deps.clock, () => CONTROL),
);
const standIns = new StandIns();
await standIns.start(
  { ...deps, mesh, engineFor: () => ownEngine(application) },
  new Map(knownGood),
  (service, platform) => standInStores(deps.clock, service, platform, control),
);

hopServer({
  serve(wireHop, service, route, body, done) {
    const hop = fromWire(wireHop);
    standIns.carry(hop, service, route, body, 0, { receive: (...answer) => done(hop.flow.calls, ...answer) });
  },
  statusOf: (path) => (path === HEALTH_PATH ? 200 : 404),
  draining: () => false,
}).listen(SERVICE_PORT);
