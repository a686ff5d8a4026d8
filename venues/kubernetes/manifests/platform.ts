import { randomBytes } from 'node:crypto';
import type {
  KubernetesObject,
  V1ConfigMap,
  V1Pod,
  V1PodSpec,
  V1Secret,
  V1Service,
  V1Volume,
  V1VolumeMount,
} from '@kubernetes/client-node';
import { must } from '../../../common/errors.ts';
import { STORES, ZONES, type Zone } from '../../application.ts';
import { HEALTH_PATH, SERVICE_PORT, STORE_PORTS } from '../../runtime/settings.ts';
import type { VenueSetup } from '../../venue.ts';
import { NAME_LABEL, NODE_ZONE_LABEL } from '../labels.ts';
import type { Variable } from '../pods/environment.ts';
import { ADMIN_PORT, CONTROL, type ControlRelease, RUNTIME_FOLDER, referenceName, SPOOL } from '../pods/protocol.ts';
import {
  type ManifestContext,
  metadataOf,
  NOT_EVICTED,
  podSpecOf,
  quantities,
  runtimeVolumes,
  SCRAPED,
  SECRET,
  type Size,
  secretVariable,
  serviceOf,
  USER,
} from './common.ts';
import { configMapOf } from './config-map.ts';

/** The stores, the control pod and the reference pods. The run depends on each, so they are bare pods that nothing restarts. */

/** A smaller share of CPU than a service has, so that a busy node slows the controls no less than it slows a target. */
const REFERENCE_REQUESTS: Size = { cpuMillis: 15, memoryMi: 96 };

/** By the pod's name. */
export const PLATFORM_REQUESTS: Readonly<Record<string, Size>> = {
  db: { cpuMillis: 200, memoryMi: 256 },
  cache: { cpuMillis: 50, memoryMi: 192 },
  queue: { cpuMillis: 50, memoryMi: 64 },
  [CONTROL]: { cpuMillis: 400, memoryMi: 256 },
  ...Object.fromEntries(ZONES.map((zone) => [referenceName(zone), REFERENCE_REQUESTS])),
};

const STARTUP_PROBE = { httpGet: { path: HEALTH_PATH, port: SERVICE_PORT }, periodSeconds: 1, failureThreshold: 600 };

const POSTGRES_SETTINGS = {
  listen_addresses: '*',
  unix_socket_directories: '/tmp',
  max_connections: 300,
  jit: 'off',
  // The data goes with the pod anyway.
  fsync: 'off',
  full_page_writes: 'off',
  max_wal_size: '256MB',
  // The tables are small samples, which the planner would rather read whole.
  enable_seqscan: 'off',
  log_line_prefix: '[%h] ',
  log_error_verbosity: 'terse',
  log_min_error_statement: 'panic',
  log_checkpoints: 'off',
};

const START_POSTGRES = `set -e
printf %s "$ADMIN_PASSWORD" > /data/password
initdb -D /data/pg -U postgres --pwfile /data/password -A scram-sha-256 --no-locale -E UTF8 --no-sync > /dev/null
echo 'host all all all scram-sha-256' >> /data/pg/pg_hba.conf
printf '%s\\n' "$@" >> /data/pg/postgresql.conf
exec postgres -D /data/pg`;

export function platformOf(
  site: ManifestContext,
  { application, releases, seed }: VenueSetup,
  token: string,
): KubernetesObject[] {
  const { namespace } = site;
  const password = (): string => randomBytes(16).toString('hex');
  const stringData = { TOKEN: token, CLIENT_PASSWORD: password(), ADMIN_PASSWORD: password() } satisfies Partial<
    Record<Variable, string>
  >;
  const secret: V1Secret = { apiVersion: 'v1', kind: 'Secret', metadata: metadataOf(namespace, SECRET), stringData };
  const release: ControlRelease = { application, knownGood: [...releases], seed };
  const releaseMap = configMapOf(namespace, CONTROL, { 'release.json': JSON.stringify(release) });
  const releaseName = releaseMap.metadata?.name ?? '';
  const stores = storesOf(site);
  return [
    secret,
    releaseMap,
    passwdOf(namespace).configMap,
    ...stores.services,
    serviceOf(namespace, CONTROL, [SERVICE_PORT, ADMIN_PORT]),
    ...stores.pods,
    platformPod(site, CONTROL, control(site, releaseName)),
    ...ZONES.flatMap((zone) => [
      serviceOf(namespace, referenceName(zone), [SERVICE_PORT]),
      platformPod(site, referenceName(zone), reference(site, releaseName, zone)),
    ]),
  ];
}

export function storesOf(site: ManifestContext): { services: V1Service[]; pods: V1Pod[] } {
  return {
    // Without a cluster IP in between, a wrong port is refused by the store's own host.
    services: STORES.map((store) => serviceOf(site.namespace, store, [STORE_PORTS[store]], { clusterIP: 'None' })),
    pods: STORES.map((store) => platformPod(site, store, store === 'db' ? postgres(site) : redis(site))),
  };
}

function platformPod({ namespace }: ManifestContext, name: string, spec: V1PodSpec): V1Pod {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...metadataOf(namespace, name, { [NAME_LABEL]: name }),
      annotations: { ...NOT_EVICTED, ...(name === CONTROL && SCRAPED) },
    },
    spec: {
      ...spec,
      restartPolicy: 'Never',
      containers: spec.containers.map((each) => ({
        ...each,
        resources: { requests: quantities(must(PLATFORM_REQUESTS[name], `requests of ${name}`)) },
      })),
    },
  };
}

/** An /etc/passwd for PostgreSQL's image. `initdb` needs its user to be listed, and Alpine's has another id. */
export function passwdOf(namespace: string): { configMap: V1ConfigMap; volume: V1Volume; mount: V1VolumeMount } {
  const name = 'passwd';
  const configMap = configMapOf(namespace, name, { [name]: `postgres:x:${USER}:${USER}::/tmp:/bin/sh\n` });
  return {
    configMap,
    volume: { name, configMap: { name: configMap.metadata?.name ?? '' } },
    mount: { name, mountPath: '/etc/passwd', subPath: name },
  };
}

function postgres({ namespace, images }: ManifestContext): V1PodSpec {
  const passwd = passwdOf(namespace);
  const settings = Object.entries(POSTGRES_SETTINGS).map(([name, value]) => `${name} = '${value}'`);
  const volumeMounts = [{ name: 'data', mountPath: '/data' }, { name: 'spool', mountPath: SPOOL.folder }, passwd.mount];
  const volumes = [
    { name: 'data', emptyDir: {} },
    { name: 'spool', emptyDir: { medium: 'Memory', sizeLimit: `${SPOOL.sizeMi}Mi` } },
    passwd.volume,
  ];
  const command = ['sh', '-c', START_POSTGRES, 'postgres', ...settings];
  return podSpecOf(
    { image: images.postgres, command, env: [secretVariable('ADMIN_PASSWORD')], volumeMounts },
    { volumes },
  );
}

function redis({ images }: ManifestContext): V1PodSpec {
  const settings = {
    save: '',
    dir: '/tmp',
    maxmemory: '128mb',
    requirepass: '$(ADMIN_PASSWORD)',
    'enable-debug-command': 'yes',
  };
  const command = ['redis-server', ...Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value])];
  return podSpecOf({ image: images.redis, command, env: [secretVariable('ADMIN_PASSWORD')] });
}

function control(site: ManifestContext, release: string): V1PodSpec {
  const { volumeMounts, volumes } = runtimeVolumes(site, release);
  return podSpecOf(
    {
      image: site.images.node,
      command: ['node', `${RUNTIME_FOLDER}/control.mjs`],
      env: (['TOKEN', 'CLIENT_PASSWORD', 'ADMIN_PASSWORD'] as const).map(secretVariable),
      startupProbe: STARTUP_PROBE,
      volumeMounts,
    },
    { volumes },
  );
}

function reference(site: ManifestContext, release: string, zone: Zone): V1PodSpec {
  const { volumeMounts, volumes } = runtimeVolumes(site, release);
  return podSpecOf(
    {
      image: site.images.node,
      command: ['node', '--max-semi-space-size=2', `${RUNTIME_FOLDER}/reference.mjs`],
      env: [secretVariable('TOKEN')],
      startupProbe: STARTUP_PROBE,
      volumeMounts,
    },
    { volumes, nodeSelector: { [NODE_ZONE_LABEL]: site.zones[zone] } },
  );
}
