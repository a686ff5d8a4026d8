import { directoryEntry } from '../../venues/runtime/directory.ts';
import { SERVICE_PORT } from '../../venues/runtime/settings.ts';
import { config } from '../config.ts';

export const swappedDependency = config({
  name: 'swapped-dependency',
  summary: 'The address of one service is given for another, which does not know the route.',
  zones: 'one',
  settings: ({ calls: [first, second] }, app, random) => {
    if (!first || !second) return [];
    const host = random.pick(directoryEntry(app.name, second).hosts.working);
    return [{ key: `upstream.${first}.address`, value: `${host}:${SERVICE_PORT}`, variant: first }];
  },
});
