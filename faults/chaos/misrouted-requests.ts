import { must } from '../../common/errors.ts';
import { chaos, disturbPlace } from '../chaos.ts';
import { logged } from '../reads.ts';

export const misroutedRequests = chaos({
  name: 'misrouted-requests',
  summary: "The load balancer sends half of a service's requests in one zone to another service.",
  category: 'balancer',
  part: 'load-balancer',
  sites: ({ services }) =>
    services.map(({ name: service }, index) => {
      const to = must(services.at(index === 1 ? -1 : index - 1), 'service').name;
      return {
        target: service,
        reveals: [logged('Cannot POST')(to)],
        inject: (scene) => disturbPlace(scene, { kind: 'misroute', service, zone: scene.zone, to, share: 0.5 }),
      };
    }),
});
