import { chaos, wrongStoreSetting } from '../chaos.ts';

export const shortStatementTimeout = chaos({
  name: 'short-statement-timeout',
  summary: 'The database cancels ordinary statements.',
  category: 'store-setup',
  sites: () => [wrongStoreSetting('db', 'statement_timeout_ms', 9)],
});
