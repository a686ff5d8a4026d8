import type { V1ConfigMap, V1Container, V1Deployment, V1PodSpec, V1Service } from '@kubernetes/client-node';
import { unique } from '../../common/collections.ts';
import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { type ApiObject, list, nameOf, pathOf, type Ref, type Rest, selects } from '../kubernetes/api/objects.ts';
import { type OtherWorkloads, otherWorkloadsIn } from './other-workloads.ts';
import { WORKLOAD_KINDS, type WorkloadSpec } from './spec.ts';

/** A Deployment or a StatefulSet. The fields that are used here are the same in both. */
export type Controller = V1Deployment;

/** What a namespace holds. */
export interface Inventory {
  Deployment: Controller[];
  StatefulSet: Controller[];
  Service: V1Service[];
  ConfigMap: V1ConfigMap[];
  others?: OtherWorkloads;
}

export const INVENTORY_KINDS = [...WORKLOAD_KINDS, 'Service', 'ConfigMap'] as const;
type InventoryKind = (typeof INVENTORY_KINDS)[number];

const DEFAULT_CONTAINER = 'kubectl.kubernetes.io/default-container';

/**
 * A workload's objects. An object that two workloads share is left out, since a change to it would have two targets.
 */
export interface Parts {
  controller: Controller;
  services: V1Service[];
  configMaps: V1ConfigMap[];
}

export async function takeInventory(rest: Rest, namespace: string): Promise<Inventory> {
  const lists = await Promise.all(INVENTORY_KINDS.map((kind) => list(rest, pathOf(namespace, kind))));
  const inventory = inventoryOf((kind) => lists[INVENTORY_KINDS.indexOf(kind)]?.items ?? []);
  return { ...inventory, others: await otherWorkloadsIn(rest, namespace, inventory) };
}

export function inventoryOf(thingsOf: (kind: InventoryKind) => ApiObject[]): Inventory {
  return Object.fromEntries(INVENTORY_KINDS.map((kind) => [kind, thingsOf(kind)])) as Record<
    InventoryKind,
    ApiObject[]
  >;
}

export function podOf(controller: Controller): V1PodSpec {
  return controller.spec?.template?.spec ?? { containers: [] };
}

/** With no name, it is the container that kubectl would choose. */
export function containerOf(controller: Controller, name: string | undefined): V1Container | undefined {
  const { containers } = podOf(controller);
  const wanted = name ?? controller.spec?.template?.metadata?.annotations?.[DEFAULT_CONTAINER];
  return containers.find((each) => each.name === wanted) ?? (name === undefined ? containers[0] : undefined);
}

export function servicesOf({ Service }: Inventory, controller: Controller): V1Service[] {
  return Service.filter(({ spec }) => selects(spec?.selector, controller.spec?.template?.metadata?.labels));
}

export function configMapsOf({ ConfigMap }: Inventory, controller: Controller): V1ConfigMap[] {
  const { containers, initContainers, volumes = [] } = podOf(controller);
  const used = [
    ...volumes
      .flatMap((volume) => [volume, ...(volume.projected?.sources ?? [])])
      .map(({ configMap }) => configMap?.name),
    ...[...(initContainers ?? []), ...containers].flatMap(({ envFrom = [], env = [] }) => [
      ...envFrom.map(({ configMapRef }) => configMapRef?.name),
      ...env.map(({ valueFrom }) => valueFrom?.configMapKeyRef?.name),
    ]),
  ];
  return ConfigMap.filter((map) => used.includes(nameOf(map)));
}

export function partsOf(inventory: Inventory, { kind, object, container }: WorkloadSpec): Parts {
  const controller = inventory[kind].find((each) => nameOf(each) === object);
  if (!controller)
    throw new InputError(`the namespace has no ${kind} "${object}"; ${suggest(object, inventory[kind].map(nameOf))}`);
  if (!containerOf(controller, container)) {
    const known = podOf(controller).containers.map(({ name }) => name);
    throw new InputError(`${kind} ${object} has no container "${container}"; ${suggest(container ?? '', known)}`);
  }
  const isOwn = (apiObject: ApiObject): boolean => sharersOf(inventory, controller, apiObject).length === 0;
  return {
    controller,
    services: servicesOf(inventory, controller).filter(isOwn),
    configMaps: configMapsOf(inventory, controller).filter((map) => isOwn(map) && !map.immutable),
  };
}

/** The other workloads, of any kind, that read this ConfigMap or stand behind this Service. */
function sharersOf(inventory: Inventory, controller: Controller, apiObject: ApiObject): string[] {
  const peers = WORKLOAD_KINDS.flatMap((kind) =>
    inventory[kind].map((each) => ({ title: `${kind} ${nameOf(each)}`, controller: each, serves: true })),
  );
  return [...peers, ...(inventory.others?.found ?? [])].flatMap(({ title, controller: other, serves }) => {
    const used: ApiObject[] = [...configMapsOf(inventory, other), ...(serves ? servicesOf(inventory, other) : [])];
    return other !== controller && used.includes(apiObject) ? title : [];
  });
}

/** Names what a run will leave alone although the user may not expect that, and what could not be looked at. */
export function sharingWarnings(inventory: Inventory, workloads: readonly WorkloadSpec[]): string[] {
  const { found = [], unlisted = [] } = inventory.others ?? {};
  const titles = found.map(({ title }) => title);
  const shared = workloads
    .filter(({ excluded }) => !excluded)
    .flatMap((workload) => {
      const { controller } = partsOf(inventory, workload);
      const used = { Service: servicesOf(inventory, controller), ConfigMap: configMapsOf(inventory, controller) };
      return Object.entries(used).flatMap(([kind, apiObjects]) =>
        apiObjects.flatMap((apiObject) => {
          const sharers = sharersOf(inventory, controller, apiObject).filter((title) => titles.includes(title));
          return sharers.length > 0
            ? `${kind} ${nameOf(apiObject)} is left alone, as ${sharers.join(', ')} also uses it`
            : [];
        }),
      );
    });
  return [
    ...(titles.length > 0
      ? [`only Deployments and StatefulSets get faults and are watched, so not ${titles.join(', ')}`]
      : []),
    ...unique(shared),
    ...unlisted.map(
      (resource) =>
        `this user may not list ${resource}, so one with no pod now may read a ConfigMap that a fault edits`,
    ),
  ];
}

/** The objects of a workload that a run may change. */
export function changeable(workload: WorkloadSpec, { controller, services, configMaps }: Parts): [Ref, ApiObject][] {
  if (workload.excluded) return [];
  const named =
    (kind: Ref['kind']) =>
    (apiObject: ApiObject): [Ref, ApiObject] => [{ kind, name: nameOf(apiObject) }, apiObject];
  return [
    named(workload.kind)(controller),
    ...services.map(named('Service')),
    ...(workload.keepPods ? [] : configMaps.map(named('ConfigMap'))),
  ];
}
