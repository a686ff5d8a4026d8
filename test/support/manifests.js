import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { draftApp } from '../../config/app-draft.ts';
import { readAppFile } from '../../config/app-file.ts';
import { readManifests } from '../../config/manifests-file.ts';
import { scratch } from './scratch.js';

const folder = scratch();

export const object = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });

export const configMap = (name, data) => object('v1', 'ConfigMap', name, { data });

/**
 * A workload and, unless `ports` is empty, its Service. `env` may be given as an object. `pod` and `service` are added to
 * their specs, and all else to the container.
 */
export function workload(name, { kind = 'Deployment', ports = [{ port: 80 }], env = {}, pod, service, ...rest } = {}) {
  const variables = Array.isArray(env) ? env : Object.entries(env).map(([key, value]) => ({ name: key, value }));
  const containers = [{ name: 'main', image: 'example/app:1', env: variables, ...rest }];
  const template = { metadata: { labels: { app: name } }, spec: { containers, ...pod } };
  return [
    object('apps/v1', kind, name, { spec: { template } }),
    ports.length > 0 ? object('v1', 'Service', name, { spec: { selector: { app: name }, ports, ...service } }) : [],
  ].flat();
}

/** Imports objects, or the text of a file, into the namespace "shop", and loads the app.yaml that comes of it. */
export function imported(manifests, options = { namespace: 'shop' }) {
  const [from, to] = [join(folder, 'manifests.yaml'), join(folder, 'app.yaml')];
  writeFileSync(from, typeof manifests === 'string' ? manifests : JSON.stringify(manifests.flat()));
  const { guess, text } = draftApp(readManifests(from, options.namespace), options.context);
  writeFileSync(to, text);
  const { spec, context } = readAppFile(to);
  return {
    guess,
    text,
    spec,
    context,
    of: (name) => guess.workloads.find((each) => each.object === name),
    urls: spec.journeys.map(({ steps }) => steps[0].url),
    weak: (field) => guess.weak.filter((each) => each.field === field),
  };
}
