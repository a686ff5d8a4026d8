import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { kubectl, objects } from './local-cluster.js';
import { scratch } from './scratch.js';

const SERVER = "require('node:http').createServer((_, response) => response.end('well')).listen(8080)";

/** A Deployment or a StatefulSet that answers every request, and its Service. */
export function webServer(kind, name, container = {}, pod = {}) {
  const labels = { app: name };
  const main = {
    name: 'server',
    image: process.env.MARATHON_NODE_IMAGE,
    command: ['node', '-e', SERVER],
    readinessProbe: { httpGet: { path: '/ready', port: 8080 }, periodSeconds: 2, timeoutSeconds: 10 },
    ...container,
  };
  const template = { metadata: { labels }, spec: { containers: [main], terminationGracePeriodSeconds: 1, ...pod } };
  return [
    { apiVersion: 'apps/v1', kind, metadata: { name }, spec: { selector: { matchLabels: labels }, template } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { selector: labels, ports: [{ port: 80, targetPort: 8080 }] },
    },
  ];
}

/** A namespace of the local cluster that has opted in and holds these objects, until the test ends. */
export async function userNamespace(items) {
  const namespace = `user-${randomBytes(4).toString('hex')}`;
  const labels = { 'marathon-sre/allow-faults': 'true', 'pod-security.kubernetes.io/enforce': 'baseline' };
  const path = join(scratch(), 'objects.json');
  const all = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } }, ...items];
  writeFileSync(path, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: all }));
  await kubectl('create', '--namespace', namespace, '--filename', path);
  onTestFinished(() => kubectl('delete', 'namespace', namespace));
  return {
    namespace,
    /** All that a person may have written in it. */
    contents: async () => {
      const found = await objects('deployments,statefulsets,cronjobs,services,configmaps', '--namespace', namespace);
      return found
        .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
        .map(({ kind, metadata: { name, labels, annotations = {} }, spec, data }) => {
          const { 'deployment.kubernetes.io/revision': _revision, ...written } = annotations;
          return { kind, name, labels, annotations: written, spec, data };
        });
    },
  };
}
