import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { pathOf, RESOURCES } from '../../venues/kubernetes/api/objects.ts';

export const GITEA = new URL('../../examples/gitea/', import.meta.url).pathname;

/**
 * The Gitea example's objects in memory, behind an API that checks versions. `onWrite` may throw, or change objects first.
 * `admit` gives what is stored for an object that is written.
 */
export function madeUpCluster() {
  const store = new Map();
  let version = 0;
  const put = (path, thing) => {
    const metadata = { uid: `uid-${version}`, ...thing.metadata, resourceVersion: String(++version) };
    return store.set(path, JSON.parse(JSON.stringify({ ...thing, metadata }))).get(path);
  };
  for (const document of parseAllDocuments(readFileSync(`${GITEA}manifests.yaml`, 'utf8'))) {
    const thing = document.toJS();
    if (RESOURCES[thing.kind]) put(pathOf('gitea', thing.kind, thing.metadata.name), thing);
  }
  const answer = (status, body) => ({ status, body: structuredClone(body) });
  const cluster = {
    onWrite: () => undefined,
    admit: (thing) => thing,
    get: (kind, name) => structuredClone(store.get(pathOf('gitea', kind, name))),
    /** As a colleague would. */
    edit(kind, name, change) {
      const thing = cluster.get(kind, name);
      change(thing);
      put(pathOf('gitea', kind, name), thing);
    },
    specs: () =>
      [...store].flatMap(([path, { spec, data }]) => (path.includes('/gitea/') ? structuredClone({ spec, data }) : [])),
    rest: async (method, url, body) => {
      const [path, query] = url.split('?');
      if (method === 'POST') return answer(201, put(`${path}/${body.metadata.name}`, body));
      if (method === 'PUT') {
        const isDryRun = query === 'dryRun=All';
        if (!isDryRun) cluster.onWrite(path);
        const { resourceVersion } = body.metadata;
        const stale = resourceVersion && resourceVersion !== store.get(path).metadata.resourceVersion;
        if (stale) return answer(409, {});
        return answer(200, isDryRun ? cluster.admit(body) : put(path, cluster.admit(body)));
      }
      if (store.has(path)) return answer(200, store.get(path));
      const items = [...store].flatMap(([key, thing]) => (key.startsWith(`${path}/`) ? thing : []));
      return items.length > 0 ? answer(200, { items }) : answer(404, {});
    },
  };
  return cluster;
}
