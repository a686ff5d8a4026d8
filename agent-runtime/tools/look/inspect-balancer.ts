import { z } from 'zod';
import { knownService } from '../../policy.ts';
import { matches, name, tool } from '../tool.ts';
import { dateView, shiftView } from './views.ts';

export const inspectBalancer = tool({
  name: 'inspect_balancer',
  kind: 'look',
  needs: 'balancer',
  description:
    "The load balancer's console: today's date, traffic shifts and, for each service and zone, where requests are routed and each backend's state (by its readiness probe, or draining), limits and certificate. Each certificate has its host, issuer, expiry and revocation.",
  schema: z.strictObject({
    service: name.optional().describe('Only this service, with every certificate that has been issued for it'),
  }),
  async run({ app, venue, clock }, { service }) {
    if (service !== undefined) knownService(app, service);
    const [all, shifts] = await Promise.all([venue.balancer.inspect(), venue.traffic.shifts()]);
    const services = all
      .filter((each) => matches(service, each.service))
      .map(({ certificates, ...balancing }) => ({
        ...balancing,
        certificates: certificates
          .filter(({ inUse }) => inUse || service !== undefined)
          .map(({ expiresMs, ...certificate }) => ({ ...certificate, expires: new Date(expiresMs).toISOString() })),
      }));
    return {
      date: dateView(venue, clock.now()),
      shifts: shifts.filter((shift) => matches(service, shift.service ?? service)).map(shiftView),
      services,
    };
  },
});
