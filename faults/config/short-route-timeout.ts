import { config, missedTimeoutMs } from '../config.ts';

export const shortRouteTimeout = config({
  name: 'short-route-timeout',
  summary: 'The load balancer gives up on a service sooner than it can answer.',
  part: 'load-balancer',
  zones: 'one',
  settings: ({ name }, app) => [{ key: 'balancer.timeoutMs', value: missedTimeoutMs(app, name) }],
});
