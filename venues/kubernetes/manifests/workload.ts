import type { V1ConfigMap, V1Deployment, V1PodSpec, V1Service } from '@kubernetes/client-node';
import type { Application, Zone } from '../../application.ts';
import { PUBLISHED_IMAGES } from '../../runtime/images.ts';
import { HEALTH_PATH, platformSettings, repositoryOf, SERVICE_PORT } from '../../runtime/settings.ts';
import type { Release } from '../../venue.ts';
import { ANNOTATION, keepOffLabel, NAME_LABEL, NODE_ZONE_LABEL, OURS, ZONE_LABEL } from '../labels.ts';
import { ADMIN_PORT, RUNTIME_FOLDER, type ServiceRelease, workloadName } from '../pods/protocol.ts';
import {
  type ManifestContext,
  metadataOf,
  NOT_CONSOLIDATED,
  podSpecOf,
  quantities,
  runtimeVolumes,
  SCRAPED,
  type Size,
  secretVariable,
  serviceOf,
} from './common.ts';
import { configMapOf } from './config-map.ts';

export const SERVICE_REQUESTS: Size = { cpuMillis: 25, memoryMi: 96 };
const GRACE_SECONDS = 6;

/** The desired state of one service in one zone. */
export interface DesiredWorkload {
  service: string;
  zone: Zone;
  release: Release;
  replicas: number;
  /** Counts restarts and deploys. Each rollout gets new pods. */
  rollout: number;
  /** Whether to remove the old pods even though the new ones are not ready. */
  retireOld: boolean;
}

function selectorOf({ service, zone }: DesiredWorkload): Record<string, string> {
  return { [NAME_LABEL]: service, [ZONE_LABEL]: zone };
}

export function workloadService({ namespace }: ManifestContext, wanted: DesiredWorkload): V1Service {
  return serviceOf(namespace, workloadName(wanted.service, wanted.zone), [SERVICE_PORT], {
    selector: selectorOf(wanted),
  });
}

export function releaseConfigMap(
  { namespace }: ManifestContext,
  application: Application,
  { service, zone, release }: DesiredWorkload,
): V1ConfigMap {
  // A service has no use for the journeys or the seed rows.
  const lean = {
    ...application,
    journeys: [],
    tables: application.tables.map((table) => ({ ...table, rows: undefined })),
  };
  const content: ServiceRelease = {
    application: lean,
    service,
    zone,
    settings: release.settings[zone],
    source: release.source,
  };
  return configMapOf(namespace, workloadName(service, zone), { 'release.json': JSON.stringify(content) });
}

/** What an agent may read of a release's ConfigMap. The rest is the harness's description of the application. */
export function visibleRelease({
  service,
  zone,
  settings,
}: Pick<ServiceRelease, 'service' | 'zone' | 'settings'>): Record<string, string> {
  return { 'release.json': `${JSON.stringify({ service, zone, settings }, null, 2)}\n` };
}

export function deploymentOf(site: ManifestContext, wanted: DesiredWorkload, configMap: string): V1Deployment {
  const { service, zone, release, replicas, rollout, retireOld } = wanted;
  const annotations = {
    [ANNOTATION.revision]: release.revision,
    [ANNOTATION.rollout]: String(rollout),
    ...SCRAPED,
    ...NOT_CONSOLIDATED,
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: metadataOf(site.namespace, workloadName(service, zone), selectorOf(wanted)),
    spec: {
      replicas,
      revisionHistoryLimit: 1,
      selector: { matchLabels: selectorOf(wanted) },
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: '100%', maxUnavailable: retireOld ? '100%' : 0 } },
      template: {
        metadata: { labels: { ...OURS, ...selectorOf(wanted) }, annotations },
        spec: podOf(site, wanted, configMap),
      },
    },
  };
}

function podOf(site: ManifestContext, { service, zone, release }: DesiredWorkload, configMap: string): V1PodSpec {
  const { image, port, readinessPath, cpuMillis, memoryMi } = platformSettings(release.settings[zone]);
  const { volumeMounts, volumes } = runtimeVolumes(site, configMap);
  const requests = {
    cpuMillis: Math.min(cpuMillis, SERVICE_REQUESTS.cpuMillis),
    memoryMi: Math.min(memoryMi, SERVICE_REQUESTS.memoryMi),
  };
  const matchExpressions = [
    { key: NODE_ZONE_LABEL, operator: 'In', values: [site.zones[zone]] },
    { key: keepOffLabel(site.namespace, service), operator: 'DoesNotExist' },
  ];
  return podSpecOf(
    {
      image: site.hasRegistry ? image : imageFor(site.images.node, image),
      command: ['node', '--max-semi-space-size=2', `${RUNTIME_FOLDER}/service.mjs`],
      env: [
        { name: 'POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
        { name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
        { name: 'REVISION', value: release.revision },
        secretVariable('TOKEN'),
        secretVariable('CLIENT_PASSWORD'),
      ],
      resources: { requests: quantities(requests), limits: quantities({ cpuMillis, memoryMi }) },
      startupProbe: { tcpSocket: { port }, periodSeconds: 1, failureThreshold: 600 },
      readinessProbe: { httpGet: { path: readinessPath, port }, periodSeconds: 5, timeoutSeconds: 5 },
      livenessProbe: { httpGet: { path: HEALTH_PATH, port: ADMIN_PORT }, periodSeconds: 20, timeoutSeconds: 15 },
      volumeMounts,
    },
    {
      volumes,
      // The first process of a namespace cannot be killed from inside it.
      shareProcessNamespace: true,
      terminationGracePeriodSeconds: GRACE_SECONDS,
      affinity: {
        nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
      },
    },
  );
}

/**
 * Maps each published tag to the stock image. Any other becomes a tag that does not exist, so that no other image can
 * be run.
 */
function imageFor(stock: string, wanted: string): string {
  if (PUBLISHED_IMAGES.includes(wanted)) return stock;
  return `${repositoryOf(stock)}:release-${wanted.replace(/[^\w.-]/g, '-').slice(0, 100)}`;
}
