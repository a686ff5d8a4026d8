import { chaos, onStore } from '../chaos.ts';
import { freeSessionId } from '../sessions.ts';

const HOGS = [
  { store: 'db', statement: 'SELECT count(*) FROM pg_class a, pg_class b, pg_class c', load: 0.94 },
  { store: 'cache', statement: 'KEYS *', load: 0.997 },
] as const;

export const hoggingClient = chaos({
  name: 'hogging-client',
  summary: 'A reporting job takes nearly all of a store.',
  category: 'contention',
  sites: () =>
    HOGS.map(({ store, statement, load }) =>
      onStore(store, undefined, { client: 'reporting' }, async ({ venue, random }) => {
        const id = await freeSessionId(venue, store, random);
        return [
          { action: 'open_session', session: { id, client: 'reporting', statement, load } },
          { action: 'terminate_session', session: id },
        ];
      }),
    ),
});
