import { groupBy } from '../../../common/collections.ts';
import { must } from '../../../common/errors.ts';
import type { Clues, Endpoint } from './endpoints.ts';
import type { Found, WeakGuess } from './found.ts';
import { storeOf } from './stores.ts';
import { anyWord, hyphenated } from './words.ts';

/** Where users come in. */

const FRONT_NAME = anyWord('front(end)?(proxy)? storefront web(app|ui|site)? www ui gateway proxy edge portal nginx');
const MAX_RIVALS_NAMED = 5;

interface Sign {
  /** Completes "it was chosen because". */
  because: string;
  /** Whether the manifests say that requests come in here. */
  isStated?: true;
  /** Higher is likelier. */
  score(workload: Found): number | boolean;
}

export interface EntryClues extends Pick<Clues, 'calls' | 'routes'> {
  endpoints: ReadonlyMap<Found, Endpoint[]>;
  loadGenerators: readonly Found[];
}

/** Each sign narrows the workloads down to those that show it most. `workloads` are the application's own. */
export function guessEntry(workloads: readonly Found[], clues: EntryClues): { entry: Found; weak: WeakGuess[] } {
  let left = workloads;
  let stated: readonly Found[] | undefined;
  let because = '';
  for (const sign of signsOf(workloads, clues)) {
    const scores = left.map((each) => Number(sign.score(each)));
    const best = Math.max(...scores);
    const narrowed = left.filter((_, index) => scores[index] === best);
    if (narrowed.length < left.length) because = sign.because;
    left = narrowed;
    if (sign.isStated && best > 0) stated = left;
  }
  const entry = must(left[0], 'a workload of the application');
  const rivals = (stated ?? []).filter(({ services }) => !services.some((each) => entry.services.includes(each)));
  if (workloads.length === 1 || (stated && rivals.length === 0)) return { entry, weak: [] };
  const doubt = stated
    ? `requests also come in at ${listed(rivals)}`
    : 'no route, exposed Service or load generator leads to an HTTP port';
  const choice =
    left.length > 1 ? `nothing tells it from ${listed(left.slice(1))}` : `it was chosen because ${because}`;
  const reason = `${doubt}; ${choice}`;
  return { entry, weak: [{ field: 'entry', workloads: [entry], reason }] };
}

function listed(rivals: readonly Found[]): string {
  const names = rivals.slice(0, MAX_RIVALS_NAMED).map(({ object }) => object);
  return `${names.join(', ')}${rivals.length > names.length ? ' and others' : ''}`;
}

function signsOf(workloads: readonly Found[], { calls, routes, endpoints, loadGenerators }: EntryClues): Sign[] {
  const inner = calls.filter(({ from, to }) => workloads.includes(from) && workloads.includes(to));
  const callsFrom = groupBy(inner, ({ from }) => from);
  const portsOf = (workload: Found): Endpoint[] => endpoints.get(workload) ?? [];
  const routesTo = (workload: Found): Clues['routes'] =>
    routes.filter(({ service }) => portsOf(workload).some((each) => each.service === service));
  const exposedAs = (type: string): Sign => ({
    because: `its Service is a ${type}`,
    isStated: true,
    score: (workload) => portsOf(workload).some(({ service }) => service.spec?.type === type),
  });
  const reachOf = (workload: Found): number => {
    const reached = new Set([workload]);
    for (const each of reached) for (const { to } of callsFrom.get(each) ?? []) reached.add(to);
    return reached.size;
  };
  return [
    { because: 'it is no database, broker or cache', score: (workload) => !storeOf(workload) },
    { because: 'it may speak HTTP', score: (workload) => portsOf(workload).length > 0 },
    { because: 'a route leads to it', isStated: true, score: (workload) => routesTo(workload).length > 0 },
    {
      because: 'the route for / leads to it',
      isStated: true,
      score: (workload) => routesTo(workload).some(({ isRoot }) => isRoot),
    },
    exposedAs('LoadBalancer'),
    exposedAs('NodePort'),
    {
      because: 'the load generator calls it',
      isStated: true,
      score: (workload) =>
        portsOf(workload).length > 0 && calls.some(({ from, to }) => to === workload && loadGenerators.includes(from)),
    },
    { because: 'of its name', score: ({ object }) => FRONT_NAME.test(hyphenated(object)) },
    { because: 'its calls reach the most workloads', score: reachOf },
    { because: 'nothing calls it', score: (workload) => !inner.some(({ to }) => to === workload) },
    {
      because: 'it speaks HTTP',
      score: (workload) => portsOf(workload).some(({ shownBy }) => shownBy !== 'nothing'),
    },
  ];
}
