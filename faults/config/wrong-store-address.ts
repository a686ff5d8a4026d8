import { directoryEntry } from '../../venues/runtime/directory.ts';
import { config } from '../config.ts';

export const wrongStoreAddress = config({
  name: 'wrong-store-address',
  summary: 'The address of a store has the wrong port.',
  zones: 'one',
  settings: ({ stores }, app, random) =>
    stores.map((store) => ({
      key: `${store}.address`,
      value: `${store}:${random.pick(directoryEntry(app.name, store).ports.dead)}`,
      variant: store,
    })),
});
