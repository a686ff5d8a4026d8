import { config, missedTimeoutMs } from '../config.ts';

export const shortTimeout = config({
  name: 'short-timeout',
  summary: 'A timeout is shorter than the call takes.',
  zones: 'one',
  settings: ({ calls }, app) =>
    calls.map((callee) => ({
      key: `upstream.${callee}.timeoutMs`,
      value: missedTimeoutMs(app, callee),
      variant: callee,
    })),
});
