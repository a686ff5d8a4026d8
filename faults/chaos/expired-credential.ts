import { chaos, onStore, storeClients } from '../chaos.ts';

export const expiredCredential = chaos({
  name: 'expired-credential',
  summary: "A service's password for a store has expired.",
  category: 'access',
  sites: (app) =>
    storeClients(app).map(({ store, service }) =>
      onStore(store, service, { service, granted: true, credential: 'expired' }, () => [
        { action: 'expire_credential', service },
        { action: 'renew_credential', service },
      ]),
    ),
});
