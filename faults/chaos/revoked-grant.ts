import { chaos, onStore, storeClients } from '../chaos.ts';

export const revokedGrant = chaos({
  name: 'revoked-grant',
  summary: 'A service has lost its rights in a store.',
  category: 'access',
  sites: (app) =>
    storeClients(app).map(({ store, service }) =>
      onStore(store, service, { service, granted: false }, () => [
        { action: 'revoke', service },
        { action: 'grant', service },
      ]),
    ),
});
