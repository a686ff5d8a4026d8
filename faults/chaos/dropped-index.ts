import { chaos, onStore } from '../chaos.ts';

export const droppedIndex = chaos({
  name: 'dropped-index',
  summary: 'An index is gone, so its queries read the whole table.',
  category: 'store-setup',
  sites: (app) =>
    app.tables.flatMap(({ name: table, indexes = [] }) =>
      indexes.map((index) =>
        onStore('db', `${table}.${index}`, { sequentialScansOn: [index] }, () => [
          { action: 'drop_index', table, index },
          { action: 'create_index', table, index },
        ]),
      ),
    ),
});
