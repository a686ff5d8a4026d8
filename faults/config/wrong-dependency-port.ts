import { directoryEntry } from '../../venues/runtime/directory.ts';
import { config } from '../config.ts';

export const wrongDependencyPort = config({
  name: 'wrong-dependency-port',
  summary: 'Another service is called on a port where nothing listens.',
  zones: 'one',
  settings: ({ calls }, app, random) =>
    calls.slice(-1).map((callee) => ({
      key: `upstream.${callee}.address`,
      value: `${callee}:${random.pick(directoryEntry(app.name, callee).ports.dead)}`,
      variant: callee,
    })),
});
