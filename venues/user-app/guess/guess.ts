import { groupBy, unique } from '../../../common/collections.ts';
import { must } from '../../../common/errors.ts';
import { isService } from '../../application.ts';
import { nameOf } from '../../kubernetes/api/objects.ts';
import { containerOf, type Inventory, servicesOf } from '../inventory.ts';
import { WORKLOAD_KINDS, type WorkloadSpec } from '../spec.ts';
import { isHeadless, serviceFinder } from './addresses.ts';
import { guessCalls } from './calls.ts';
import { endpointsOf, originOf } from './endpoints.ts';
import { guessEntry } from './entry.ts';
import { guessExclusions } from './exclusions.ts';
import type { Found, WeakGuess } from './found.ts';
import { guessJourneys } from './journeys.ts';
import { isPrometheus, mainContainerOf, type Role } from './roles.ts';
import type { Route } from './routes.ts';
import { holdsData } from './stores.ts';

/** What a namespace's objects suggest about the application in it. */

/** This leaves room for a kind and a number within the 253 characters of a name. */
const MAX_STEM_CHARS = 230;
const PROMETHEUS_PORT = 9090;
const NO_CALLER = 'no caller was found; an address that is in code, a Secret or a service registry cannot be seen';

export interface NamespaceContents {
  namespace: string;
  inventory: Inventory;
  routes: Route[];
}

export interface Guess {
  workloads: (WorkloadSpec & { excludedAs?: Role })[];
  entry: string;
  /** A URL for each workload that seems to serve HTTP. The entry comes first, then those that the fewest others call. */
  httpEndpoints: { workload: string; url: string; hasJourney: boolean }[];
  prometheus: string | undefined;
  weak: WeakGuess<string>[];
}

/** The namespace must have a workload. Only an excluded workload may have one of the `reserved` names. */
export function guessFrom({ namespace, inventory, routes }: NamespaceContents, reserved: readonly string[]): Guess {
  const all = workloadsIn(inventory);
  const find = serviceFinder(inventory.Service, namespace);
  const { calls, weak: weakCalls } = guessCalls(inventory, namespace, all, find);
  const { excluded, weak: weakExclusions } = guessExclusions(all, calls);
  const own = all.filter((each) => !excluded.has(each));
  const inner = calls.filter(({ from, to }) => !excluded.has(from) && !excluded.has(to));
  const clues = { namespace, calls, routes: routes.map((route) => ({ ...route, service: find(route.host) })) };
  const endpoints = new Map(own.map((each) => [each, endpointsOf(each, clues)]));
  const loadGenerators = all.filter((each) => excluded.get(each) === 'a load generator');
  const { entry, weak: weakEntry } = guessEntry(own, { ...clues, endpoints, loadGenerators });

  const [callsFrom, callsTo] = [groupBy(inner, ({ from }) => from), groupBy(inner, ({ to }) => to)];
  const callersOf = (workload: Found): number => unique(callsTo.get(workload)?.map(({ from }) => from) ?? []).length;
  const others = own.filter((each) => each !== entry).sort((a, b) => callersOf(a) - callersOf(b));
  const { served, weak: weakJourneys } = guessJourneys([entry, ...others], endpoints);
  const uncalled = others.filter((each) => each.services.length > 0 && callersOf(each) === 0);
  const weak = [
    ...weakEntry,
    ...weakExclusions,
    ...weakCalls.filter(({ workloads }) => workloads.every((each) => !excluded.has(each))),
    ...uncalled.map((each): WeakGuess => ({ field: 'calls', workloads: [each], reason: NO_CALLER })),
    ...weakJourneys,
  ];

  const names = namesOf(all, (each) => (excluded.has(each) ? [] : reserved));
  const named = (workload: Found): string => must(names.get(workload), 'the name of a workload');
  return {
    workloads: all.map((each) => ({
      name: named(each),
      kind: each.kind,
      object: each.object,
      container: each.main === containerOf(each.controller, undefined) ? undefined : each.main?.name,
      calls: all.filter((other) => callsFrom.get(each)?.some(({ to }) => to === other)).map(named),
      excluded: excluded.has(each),
      excludedAs: excluded.get(each),
      keepPods: !excluded.has(each) && holdsData(each),
    })),
    entry: named(entry),
    httpEndpoints: served.map(({ workload, ...rest }) => ({ workload: named(workload), ...rest })),
    prometheus: prometheusIn([...excluded.keys()], namespace),
    weak: [...groupBy(weak, ({ field, reason }) => `${field} ${reason}`).values()].map((alike) => ({
      ...must(alike[0], 'a guess'),
      workloads: unique(alike.flatMap(({ workloads }) => workloads)).map(named),
    })),
  };
}

function workloadsIn(inventory: Inventory): Found[] {
  return WORKLOAD_KINDS.flatMap((kind) =>
    inventory[kind].map((controller) => ({
      kind,
      controller,
      object: nameOf(controller),
      main: mainContainerOf(controller),
      services: servicesOf(inventory, controller),
    })),
  );
}

/** A workload has its object's name, unless that means something else to agents or another workload has it too. */
function namesOf(all: readonly Found[], forbidden: (workload: Found) => readonly string[]): Map<Found, string> {
  const byObject = groupBy(all, ({ object }) => object);
  const taken = new Set(byObject.keys());
  const nameFor = (workload: Found): string => {
    const { object, kind } = workload;
    if (isService(object) && !forbidden(workload).includes(object) && byObject.get(object)?.length === 1) return object;
    const stem = `${object.slice(0, MAX_STEM_CHARS)}-${kind.toLowerCase()}`;
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
    taken.add(name);
    return name;
  };
  return new Map(all.map((each) => [each, nameFor(each)]));
}

function prometheusIn(tools: readonly Found[], namespace: string): string | undefined {
  const services = tools.filter(isPrometheus).flatMap((each) => each.services);
  const ports = services
    .sort((a, b) => Number(isHeadless(a)) - Number(isHeadless(b)))
    .flatMap((service) => (service.spec?.ports ?? []).map(({ port, targetPort }) => ({ service, port, targetPort })));
  const best = ports.find(({ port, targetPort }) => [port, targetPort].includes(PROMETHEUS_PORT)) ?? ports[0];
  return best && originOf('http', best.service, best.port, namespace);
}
