import { expect, test } from 'vitest';
import { balancingOf } from '../../venues/traffic/balancing.ts';
import { playScript } from '../support/play.js';

test("the console shows each of the balancer's and the certificates' faults, and the agent's shifts", async () => {
  const faults = [
    'drained-backends/cart',
    'wrong-host-certificate/search',
    'expired-certificate/shipping',
    'revoked-certificate/auth',
  ];
  const look = async ({ use }) => {
    const of = async (service) => (await use('inspect_balancer', { service })).services[0];
    const states = (await of('cart')).zones.map(({ backends: [{ state }] }) => state);
    expect(states.toSorted()).toEqual(['draining', 'healthy']);
    expect(
      (await of('auth')).certificates.map(({ inUse, revokedIn }) => `${inUse} ${revokedIn.length}`).sort(),
    ).toEqual([...Array(6).fill('false 0'), 'true 1']);

    await use('shift_traffic', { service: 'cart', awayFrom: 'zone-a' });
    const { date, shifts, services } = await use('inspect_balancer');
    const withCertificate = (holds) =>
      services.flatMap(({ service, certificates }) =>
        certificates.some((each) => holds(each, service)) ? service : [],
      );
    expect(withCertificate(({ expires }) => expires <= date)).toEqual(['shipping']);
    expect(withCertificate(({ host }, service) => host !== service)).toEqual(['search']);
    expect(withCertificate(({ inUse }) => !inUse)).toEqual([]);
    expect(shifts).toMatchObject([{ service: 'cart', awayFrom: 'zone-a' }]);
    expect((await use('inspect_balancer', { service: 'auth' })).shifts).toEqual([]);
  };
  await playScript({
    faults: Object.fromEntries(faults.map((fault) => [fault, 1])),
    seconds: 90,
    script: { 60: look },
  });
});

test("all of the largest application's services fit into one reply", async () => {
  const look = async ({ call }) => {
    const { truncated, result } = await call('inspect_balancer');
    expect([truncated, result.services.length]).toEqual([undefined, 41]);
  };
  await playScript({ config: { app: 'rail' }, seconds: 30, script: { 0: look } });
});

test('where routing rules overlap, the shares are those that the mesh gives', () => {
  const rule = (to, share) => ({ kind: 'misroute', zone: 'zone-a', to, share });
  const rules = [rule('hidden', 0.1), rule('first', 0.5), rule('second', 0.2)];
  const [{ zones }] = balancingOf({ services: [{ name: 'cart' }], backendsOf: () => [], rules, shifts: [], nowMs: 0 });
  expect(zones[0].routes.map(({ service, share }) => `${service} ${share}`)).toEqual([
    'cart 0.5',
    'second 0.2',
    'first 0.3',
  ]);
});
