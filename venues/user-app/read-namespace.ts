import { SECOND } from '../../common/duration.ts';
import type { Rest } from '../kubernetes/api/objects.ts';
import type { Settings } from '../runtime/settings.ts';
import type { NamespaceContents } from './guess/guess.ts';
import { routesIn } from './guess/routes.ts';
import { partsOf, takeInventory } from './inventory.ts';
import type { UserAppSpec } from './spec.ts';

/** Looks at a user's namespace, and changes nothing. The client library is slow to load, so it is loaded only here. */

const RETRY_FOR_MS = 8 * SECOND;

async function withCluster<T>(context: string, read: (rest: Rest) => Promise<T>): Promise<T> {
  const { ClusterApi, kubeConfigFor } = await import('../kubernetes/api/api.ts');
  const api = new ClusterApi(kubeConfigFor(context), RETRY_FOR_MS);
  return read(api.rest).finally(() => api.close());
}

export function readNamespace(context: string, namespace: string): Promise<NamespaceContents> {
  return withCluster(context, async (rest) => ({
    namespace,
    inventory: await takeInventory(rest, namespace),
    routes: await routesIn(rest, namespace),
  }));
}

export async function readSettings(
  { namespace, workloads }: UserAppSpec,
  context: string,
): Promise<Map<string, Settings>> {
  const inventory = await withCluster(context, (rest) => takeInventory(rest, namespace));
  const { bindingsOf, settingsOfBindings } = await import('./settings.ts');
  return new Map(workloads.map((each) => [each.name, settingsOfBindings(bindingsOf(each, partsOf(inventory, each)))]));
}
