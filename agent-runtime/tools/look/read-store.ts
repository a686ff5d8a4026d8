import { z } from 'zod';
import { toSeconds } from '../../../common/duration.ts';
import { STORES } from '../../../venues/application.ts';
import type { StoredItem } from '../../../venues/venue.ts';
import { asInvalid, invalid } from '../../policy.ts';
import { limit, name, tool } from '../tool.ts';

const prefix = name.default('');
const rangeSchema = z.discriminatedUnion('store', [
  z.object({ store: z.literal('db'), table: name, prefix }),
  z.object({ store: z.literal('cache'), service: name, prefix }),
  z.object({ store: z.literal('queue'), topic: name, service: name }),
]);

export const readStore = tool({
  name: 'read_store',
  kind: 'look',
  needs: 'stores',
  description:
    "What a store holds. db (table): rows, first those that differ from the backup, each beside its value there. cache (service): that service's entries, the longest-lived first. queue (topic, service): that consumer's dead letters, newest first, with its last answer.",
  schema: z.strictObject({
    store: z.enum(STORES),
    table: name.optional(),
    service: name.optional(),
    topic: name.optional(),
    prefix: name.optional().describe('Only rows or entries whose keys start with this'),
    limit: limit(10, 100),
  }),
  async run({ venue }, args) {
    const range = rangeSchema.safeParse(args);
    if (!range.success)
      throw invalid(
        `reading ${args.store} needs ${range.error.issues.map(({ path }) => path.join('.')).join(' and ')}`,
      );
    const items = await venue.stores.read(range.data).catch(asInvalid);
    const shown = items.toSorted((a, b) => rankOf(b) - rankOf(a)).slice(0, args.limit);
    return { items: shown.map(viewOf), omitted: items.length - shown.length };
  },
});

function differsFromSeed({ value, seed }: StoredItem): boolean {
  return seed !== undefined && seed !== value;
}

function rankOf(item: StoredItem): number {
  return item.failure?.atMs ?? item.ttlMs ?? Number(differsFromSeed(item));
}

function viewOf(item: StoredItem) {
  const { key, value, seed, ttlMs, failure } = item;
  return {
    key,
    value: parsed(value),
    backup: differsFromSeed(item) ? parsed(seed) : undefined,
    expiresInSeconds: ttlMs === undefined ? undefined : toSeconds(ttlMs),
    failure: failure && { atSeconds: toSeconds(failure.atMs), status: failure.status, body: failure.body },
  };
}

/** Sandboxed code may have stored any text. */
function parsed(json = 'null'): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
