import type { Category } from '../../../bundles/evidence.ts';
import type { Store } from '../../../venues/application.ts';
import type { AlertView, ToolClient } from '../../agent.ts';
import { inspectStore } from '../../tools/look/inspect-store.ts';
import { use } from '../use.ts';
import type { Finding } from './finding.ts';

/** The runbook's page on stores: look at the store's status, and undo the first thing that is plainly wrong. */
export async function examineStore(tools: ToolClient, store: Store, alerts: AlertView[]): Promise<Finding | undefined> {
  const status = await use(tools, inspectStore, { store });
  if (!status) return undefined;
  const finding = (category: Category, command: object): Finding => ({
    rootCause: { target: store, category },
    alerts,
    fix: { tool: 'admin_store', arguments: { store, ...command } },
  });

  const setting = 'default_transaction_read_only';
  if (status.settings[setting] === true) return finding('store-setup', { action: 'set', setting, value: false });
  for (const { name: table, sequentialScansOn } of status.tables ?? [])
    for (const index of sequentialScansOn) return finding('store-setup', { action: 'create_index', table, index });
  const expired = status.roles.find(({ credential }) => credential === 'expired');
  if (expired) return finding('access', { action: 'renew_credential', service: expired.service });
  const revoked = status.roles.find(({ granted }) => !granted);
  if (revoked) return finding('access', { action: 'grant', service: revoked.service });
  const session = status.sessions.find(({ blocking }) => blocking > 0) ?? status.sessions.at(-1);
  if (session) return finding('contention', { action: 'terminate_session', session: session.id });
  const paused = status.topics?.find((topic) => topic.paused && topic.depth > 0);
  if (paused) return finding('store-setup', { action: 'resume', topic: paused.topic });
  if (status.space.usedMb < status.space.limitMb) return undefined;
  return finding(store === 'db' ? 'disk' : 'memory', { action: 'reclaim_space' });
}
