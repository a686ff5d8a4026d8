import { chaos, onPods } from '../chaos.ts';
import { logged } from '../reads.ts';

export const dnsFailure = chaos({
  name: 'dns-failure',
  summary: "The resolver on a service's nodes fails, so its pods cannot look up names.",
  category: 'network',
  sites: (app) => onPods(app, { kind: 'dns', fromNodes: true }, logged('EAI_AGAIN')),
});
