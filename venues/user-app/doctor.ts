import { unique } from '../../common/collections.ts';
import { MINUTE, SECOND } from '../../common/duration.ts';
import { plural } from '../../common/plural.ts';
import { ClusterApi, kubeConfigFor } from '../kubernetes/api/api.ts';
import { read } from '../kubernetes/api/objects.ts';
import { until } from '../kubernetes/api/until.ts';
import { type Check, Checks, type Finding } from '../kubernetes/doctor/check.ts';
import { checkConnection } from '../kubernetes/doctor/connection.ts';
import { missingPermissions } from '../kubernetes/doctor/permissions.ts';
import { checkPodProxy, PROXY_CHECK, proxyCheckSpec } from '../kubernetes/doctor/pod-proxy.ts';
import { RunNamespace } from '../kubernetes/namespace.ts';
import { alertsIn } from '../prometheus/alerts.ts';
import { checkPrometheus, prometheusAt } from '../prometheus/client.ts';
import { holderOf, takenBy } from './claim.ts';
import { changeable, type Inventory, partsOf, sharingWarnings, takeInventory } from './inventory.ts';
import { reconcilerWarnings } from './reconcilers.ts';
import { OPT_IN, type UserAppSpec } from './spec.ts';
import { jobOf } from './watchdog/manifests.ts';
import { hasRolledOut } from './workload.ts';

/** Retries are short, because a person is waiting for the result. */
const RETRY_FOR_MS = 8 * SECOND;
const SETTLE_MS = 5 * MINUTE;

/** Permissions that are needed cluster-wide, because each run also creates a new namespace. */
export const NEEDED_ANYWHERE: Record<string, string[]> = {
  namespaces: ['get', 'list', 'create', 'patch', 'delete'],
  serviceaccounts: ['get'],
  pods: ['list', 'patch'],
  'pods/proxy': ['create'],
  secrets: ['create', 'patch'],
  configmaps: ['get', 'create', 'patch', 'update'],
  jobs: ['create', 'patch'],
  roles: ['get', 'create', 'patch', 'delete'],
  rolebindings: ['create', 'patch', 'delete'],
};

const CHANGING = ['get', 'list', 'watch', 'update', 'patch'];
export const NEEDED_THERE: Record<string, string[]> = {
  deployments: CHANGING,
  statefulsets: CHANGING,
  services: CHANGING,
  configmaps: CHANGING,
  pods: ['get', 'list', 'watch', 'delete'],
  'pods/log': ['get'],
  events: ['list', 'watch'],
};

export interface ExamineOptions {
  /** Waits for rollouts to finish. */
  justRestored?: boolean;
  /** Also calls a pod of this image, in a namespace made for that. A run calls its watchdog instead. */
  nodeImage?: string;
}

/** Checks whether a run can use a user's namespace, and changes nothing in it. */
export async function examineUserApp(
  spec: UserAppSpec,
  context: string,
  { justRestored, nodeImage }: ExamineOptions,
): Promise<Check[]> {
  const { namespace, prometheus } = spec;
  const api = new ClusterApi(kubeConfigFor(context), RETRY_FOR_MS);
  const checks = new Checks();
  const unready = (inventory: Inventory): string[] =>
    spec.workloads
      .filter((each) => !each.excluded && !hasRolledOut(partsOf(inventory, each).controller))
      .map(({ object }) => object);
  try {
    if (!(await checks.passes('connection', () => checkConnection(api)))) return checks.all;
    const permitted = await checks.passes('permissions', async () => {
      const [anywhere, there] = [
        await missingPermissions(api, NEEDED_ANYWHERE),
        await missingPermissions(api, NEEDED_THERE, namespace),
      ];
      const lacks = [
        ...(anywhere.length > 0 ? [`a ClusterRole that also allows ${anywhere.join('; ')}`] : []),
        ...(there.length > 0 ? [`a Role in ${namespace} that also allows ${there.join('; ')}`] : []),
      ];
      return {
        ok: lacks.length === 0,
        detail: lacks.length === 0 ? 'all that a run needs' : `this user needs ${lacks.join(', and ')}`,
      };
    });
    if (!permitted) return checks.all;
    await checks.passes('opt-in', async () => {
      const found = await read(api.rest, `/api/v1/namespaces/${namespace}`);
      if (!found) return { ok: false, detail: `the cluster has no namespace ${namespace}` };
      const label = `${OPT_IN.label}=${OPT_IN.value}`;
      if (found.metadata?.labels?.[OPT_IN.label] !== OPT_IN.value)
        return {
          ok: false,
          detail: `${namespace} has not opted in; if it may be broken, run: kubectl label namespace ${namespace} ${label}`,
        };
      const holder = await holderOf(api, namespace);
      return holder
        ? { ok: false, detail: takenBy(namespace, holder) }
        : { ok: true, detail: `${namespace} has ${label}` };
    });
    await checks.passes('workloads', async () => {
      const take = (): Promise<Inventory> => takeInventory(api.rest, namespace);
      if (justRestored)
        await until('the workloads to recover', SETTLE_MS, async () => unready(await take()).length === 0);
      const inventory = await take();
      const apiObjects = spec.workloads.flatMap((each) => changeable(each, partsOf(inventory, each)));
      for (const detail of await reconcilerWarnings(api.rest, namespace, apiObjects))
        checks.all.push({ need: 'controllers', ok: true, warning: true, detail });
      for (const detail of sharingWarnings(inventory, spec.workloads))
        checks.all.push({ need: 'workloads', ok: true, warning: true, detail });
      const ill = unready(inventory);
      return {
        ok: ill.length === 0,
        detail:
          ill.length === 0
            ? `${plural(apiObjects.length, 'object')} may be changed`
            : `not rolled out and ready: ${ill.join(', ')}`,
      };
    });
    if (nodeImage) await checks.passes('pod-proxy', () => checkPodProxyWithJob(api, nodeImage));
    const server = prometheus && prometheusAt(prometheus.url, api, namespace);
    if (server && (await checks.passes('prometheus', () => checkPrometheus(server)))) {
      const firing = (await alertsIn(server, namespace)).filter(({ state }) => state === 'firing');
      const detail = `these fire with no fault, and the agent will get them: ${unique(firing.map(({ labels }) => labels.alertname)).join(', ')}`;
      if (firing.length > 0) checks.all.push({ need: 'prometheus', ok: true, warning: true, detail });
    }
    return checks.all;
  } finally {
    api.close();
  }
}

/** This user may create Jobs, but perhaps no pods. */
async function checkPodProxyWithJob(api: ClusterApi, image: string): Promise<Finding> {
  const scratch = new RunNamespace(api);
  try {
    await scratch.create();
    await api.apply(jobOf(scratch.name, PROXY_CHECK, proxyCheckSpec(image), 0));
    return await checkPodProxy(api, scratch.name);
  } finally {
    await scratch.release(api);
  }
}
