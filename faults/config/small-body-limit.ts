import { BODY_LIMITS } from '../../changes/safe-values.ts';
import { config } from '../config.ts';

export const smallBodyLimit = config({
  name: 'small-body-limit',
  summary: "The load balancer's limit on requests would suit another service, and is too small for this one's.",
  part: 'load-balancer',
  zones: 'one',
  settings: ({ name }, { load }) => {
    const large = load?.[name]?.largeRequestBytes ?? 0;
    const value = BODY_LIMITS.findLast((bytes) => bytes < large) ?? Math.min(...BODY_LIMITS);
    return [{ key: 'balancer.maxBodyBytes', value }];
  },
});
