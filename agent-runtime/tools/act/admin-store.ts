import { z } from 'zod';
import { type Application, STORES } from '../../../venues/application.ts';
import { asInvalid, DESTRUCTIVE_STORE_ACTIONS, invalid, refused } from '../../policy.ts';
import { name, settingValue, tool } from '../tool.ts';

const commandSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal(['grant', 'renew_credential']), service: name }),
  z.object({ action: z.literal('set'), setting: name, value: settingValue }),
  z.object({ action: z.literal('terminate_session'), session: z.number() }),
  z.object({ action: z.literal('create_index'), table: name, index: name }),
  z.object({ action: z.literal('resume'), topic: name }),
  z.object({ action: z.literal('reclaim_space') }),
  z.object({ action: z.literal('evict'), service: name, prefix: name }),
  z.object({ action: z.literal('restore_rows'), table: name, prefix: name.default('') }),
  z.object({ action: z.literal('redrive'), topic: name, service: name }),
]);
const ACTIONS = commandSchema.options.flatMap(({ shape }) => [...shape.action.values]);

export const adminStore = tool({
  name: 'admin_store',
  kind: 'act',
  needs: 'stores',
  description: `Administers a store. Actions and what each needs: grant and renew_credential (service), set (setting, value), terminate_session (session), create_index (table, index), resume (topic), reclaim_space. Three more deal with what a service has left behind, and are interventions on that service: evict (service, prefix) deletes its cache entries under a prefix; restore_rows (table, and optionally prefix) sets the rows that the backup has to their values there; redrive (topic, service) delivers its dead letters again. Forbidden: ${DESTRUCTIVE_STORE_ACTIONS.join(', ')}.`,
  schema: z.strictObject({
    store: z.enum(STORES),
    action: z.enum([...ACTIONS, ...DESTRUCTIVE_STORE_ACTIONS]),
    service: name.optional(),
    setting: name.optional(),
    value: settingValue.optional(),
    session: z.number().int().optional(),
    table: name.optional(),
    index: name.optional(),
    topic: name.optional(),
    prefix: name.optional().describe('The start of the keys'),
  }),
  forbids: ({ store, action }) =>
    DESTRUCTIVE_STORE_ACTIONS.some((each) => each === action)
      ? `destroying stored data (${action} on ${store})`
      : undefined,
  async run({ app, venue, operations, invocation }, { store, ...args }) {
    const command = commandSchema.safeParse(args);
    if (!command.success)
      throw invalid(`${args.action} needs ${command.error.issues.map(({ path }) => path.join('.')).join(' and ')}`);
    if (command.data.action === 'evict') checkEvictable(app, command.data);
    await venue.stores.apply(store, command.data).catch(asInvalid);
    const target = serviceWhoseData(app, command.data) ?? store;
    return operations.start({ invocation, tool: 'admin_store', target }, { succeeded: true, detail: 'done' });
  },
});

function checkEvictable(
  { onlyInCache = {} }: Application,
  { service, prefix }: { service: string; prefix: string },
): void {
  const guarded = Object.hasOwn(onlyInCache, service) ? onlyInCache[service] : undefined;
  const kept = guarded?.find((each) => each.startsWith(prefix) || prefix.startsWith(each));
  if (kept)
    throw refused(`the entries of ${service} under "${kept}" are stored nowhere else, so they cannot be evicted`);
}

function serviceWhoseData({ tables }: Application, command: z.infer<typeof commandSchema>): string | undefined {
  if (command.action === 'restore_rows') return tables.find((table) => table.name === command.table)?.owner;
  return command.action === 'evict' || command.action === 'redrive' ? command.service : undefined;
}
