import { chaos, onStore } from '../chaos.ts';
import { freeSessionId } from '../sessions.ts';

export const stuckMigration = chaos({
  name: 'stuck-migration',
  summary: 'A migration holds a lock on a table and never finishes.',
  category: 'contention',
  sites: (app) =>
    app.tables.map(({ name }) =>
      onStore('db', name, { client: 'migrate' }, async ({ venue, random }) => {
        const id = await freeSessionId(venue, 'db', random);
        const session = {
          id,
          client: 'migrate',
          statement: `ALTER TABLE ${name} ADD COLUMN note text`,
          locksTable: name,
        };
        return [
          { action: 'open_session', session },
          { action: 'terminate_session', session: id },
        ];
      }),
    ),
});
