import { config } from '../config.ts';

export const wrongPort = config({
  name: 'wrong-port',
  summary: 'The service listens on another port: its pods are ready while callers are refused.',
  zones: 'one',
  settings: () => [{ key: 'server.port', value: 8081 }],
});
