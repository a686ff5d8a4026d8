import { directoryEntry } from '../../venues/runtime/directory.ts';
import { SERVICE_PORT } from '../../venues/runtime/settings.ts';
import { config } from '../config.ts';

export const wrongDependencyAddress = config({
  name: 'wrong-dependency-address',
  summary: 'The address of another service does not resolve.',
  zones: 'one',
  settings: ({ calls }, app, random) =>
    calls.map((callee) => ({
      key: `upstream.${callee}.address`,
      value: `${random.pick(directoryEntry(app.name, callee).hosts.dead)}:${SERVICE_PORT}`,
      variant: callee,
    })),
});
