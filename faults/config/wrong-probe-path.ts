import { directoryEntry } from '../../venues/runtime/directory.ts';
import { config } from '../config.ts';

export const wrongProbePath = config({
  name: 'wrong-probe-path',
  summary: 'The readiness probe asks for a path that the service does not serve, so no new pod gets traffic.',
  zones: 'one',
  settings: ({ name }, app, random) => [
    { key: 'readiness.path', value: random.pick(directoryEntry(app.name, name).probePaths.dead) },
  ],
});
