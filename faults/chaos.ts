import type { App } from '../apps/app.ts';
import type { Category } from '../bundles/evidence.ts';
import { type Store, ZONES, type Zone } from '../venues/application.ts';
import type { LinkDisruption, NodeDisruption, PodDisruption, StoreCommand } from '../venues/venue.ts';
import type { Injection, InjectionContext, Mechanism, Part, Read, Site } from './fault.ts';
import { asFields } from './reads.ts';
import { terminateIfOpen } from './sessions.ts';
import { sampleSites } from './sites.ts';

/** A site of a chaos mechanism. Its injection has no `cause`: `chaos()` adds the mechanism's category. */
export interface ChaosSite extends Omit<Site, 'inject'> {
  inject(context: InjectionContext): Promise<Omit<Injection, 'cause'>>;
}

/** A chaos mechanism: something that happens to the running system, with no commit behind it. */
export function chaos(spec: {
  name: string;
  summary: string;
  category: Category;
  touchesNodes?: boolean;
  part?: Part;
  sites(app: App): ChaosSite[];
}): Mechanism {
  return {
    name: spec.name,
    family: 'chaos',
    summary: spec.summary,
    touchesNodes: spec.touchesNodes,
    part: spec.part,
    faultsOf: (app) =>
      sampleSites(app, spec.name, spec.sites(app)).map((site) => ({
        ...site,
        inject: async (context) => ({ ...(await site.inject(context)), cause: { category: spec.category } }),
      })),
  };
}

type ReadOf = (target: string) => Read;

type WithoutTarget<T> = T extends unknown ? Omit<T, 'service' | 'zone'> : never;

/**
 * One site for each service, which disrupts its pods in one zone. A restart is the fix, unless the trouble comes from
 * their nodes. Then new pods have it too, and the fix is a traffic shift.
 */
export function onPods(app: App, disruption: WithoutTarget<PodDisruption>, readOf: ReadOf): ChaosSite[] {
  return app.services.map(({ name: service }) => ({
    target: service,
    reveals: [readOf(service)],
    endsWithPods: !disruption.fromNodes,
    async inject({ venue, zone }) {
      const podsNow = async (): Promise<string[]> =>
        (await venue.workloads.list()).flatMap((workload) =>
          workload.service === service && workload.zone === zone ? workload.pods.map(({ name }) => name) : [],
        );
      const affected = await podsNow();
      const isAffected = (pod: string): boolean => disruption.fromNodes === true || affected.includes(pod);
      const id = await venue.disruptions.start({ ...disruption, service, zone });
      return {
        zone,
        fix: disruption.fromNodes
          ? { tool: 'shift_traffic', arguments: { service, awayFrom: zone } }
          : { tool: 'restart', arguments: { service } },
        async cleanUp() {
          await venue.disruptions.stop(id);
          // An affected pod may be in a long back-off, or have workers that hang for good.
          const leavesDamage = ['kill', 'memory', 'freeze', 'cpu'].includes(disruption.kind);
          if (leavesDamage && (await podsNow()).some(isAffected)) await venue.workloads.restart(service, zone);
        },
      };
    },
  }));
}

/** One site for each service, which disrupts its nodes or its incoming link in one zone. The fix is a traffic shift. */
export function onZoneOfService(
  app: App,
  disruption: WithoutTarget<LinkDisruption | NodeDisruption>,
  readOf: ReadOf,
): ChaosSite[] {
  return app.services.map(({ name: service }) => ({
    target: service,
    reveals: [readOf(service)],
    inject: (context) => disruptLinkOrNodes(context, { ...disruption, service, zone: context.zone }),
  }));
}

export function onZones(disruption: WithoutTarget<LinkDisruption>, readOf: ReadOf): ChaosSite[] {
  return ZONES.map((zone: Zone) => ({
    target: zone,
    reveals: [readOf(zone)],
    inject: (context) => disruptLinkOrNodes(context, { ...disruption, zone }),
  }));
}

export async function disruptLinkOrNodes(
  { venue }: InjectionContext,
  disruption: LinkDisruption | NodeDisruption,
): ReturnType<ChaosSite['inject']> {
  const id = await venue.disruptions.start(disruption);
  const { service, zone } = disruption;
  return {
    zone,
    fix: { tool: 'shift_traffic', arguments: { ...(service ? { service } : {}), awayFrom: zone } },
    cleanUp: () => venue.disruptions.stop(id),
  };
}

/**
 * A site on a store. `commands` gives the command that breaks the store and the command that undoes it, which is also
 * the reference fix. `shown` holds the fields that `inspect_store` returns while the fault is active.
 */
export function onStore(
  store: Store,
  variant: string | undefined,
  shown: object,
  commands: (
    context: InjectionContext,
  ) => Promise<[harm: StoreCommand, cure: StoreCommand]> | [StoreCommand, StoreCommand],
): ChaosSite {
  return {
    target: store,
    variant,
    reveals: [{ tool: 'inspect_store', arguments: { store }, sign: { has: asFields(shown) } }],
    async inject(context) {
      const [harm, cure] = await commands(context);
      await context.venue.stores.apply(store, harm);
      return {
        fix: { tool: 'admin_store', arguments: { store, ...cure } },
        async cleanUp(passing) {
          // Keep a working value that the agent has set.
          if (
            harm.action === 'set' &&
            passing &&
            (await context.venue.stores.inspect(store)).settings[harm.setting] !== harm.value
          )
            return;
          if (cure.action === 'terminate_session') await terminateIfOpen(context.venue, store, cure.session);
          else await context.venue.stores.apply(store, cure);
        },
      };
    },
  };
}

export function wrongStoreSetting(store: Store, setting: string, value: number | boolean): ChaosSite {
  return onStore(store, setting, { [setting]: value }, async ({ venue }) => {
    const was = (await venue.stores.inspect(store)).settings[setting] ?? value;
    return [
      { action: 'set', setting, value },
      { action: 'set', setting, value: was },
    ];
  });
}

/** Every pair of a store and a service that uses it. */
export function storeClients(app: App): { store: Store; service: string }[] {
  return app.services.flatMap(({ name, stores }) => stores.map((store) => ({ store, service: name })));
}
