import { chaos, wrongStoreSetting } from '../chaos.ts';

export const readOnlyDatabase = chaos({
  name: 'read-only-database',
  summary: 'The database is left read-only, as after a failover.',
  category: 'store-setup',
  sites: () => [wrongStoreSetting('db', 'default_transaction_read_only', true)],
});
