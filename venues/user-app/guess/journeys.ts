import type { Endpoint } from './endpoints.ts';
import type { Found, WeakGuess } from './found.ts';

/** Which workloads get a first journey, for the user to build on. */

const MAX_JOURNEYS = 5;

export interface Journeys {
  served: { workload: Found; url: string; hasJourney: boolean }[];
  weak: WeakGuess[];
}

/** `workloads` begin with the entry. Only the entry gets a journey that may well fail with no fault. */
export function guessJourneys(workloads: readonly Found[], endpoints: ReadonlyMap<Found, Endpoint[]>): Journeys {
  const { served, weak }: Journeys = { served: [], weak: [] };
  const urls = new Set<string>();
  for (const workload of workloads) {
    const [best] = endpoints.get(workload) ?? [];
    if (!best) continue;
    const doubt = (reason: string): number => weak.push({ field: 'journeys', workloads: [workload], reason });
    const risk = riskOf(best);
    if (risk && workload !== workloads[0]) {
      doubt(`no journey was written, as ${risk}`);
      continue;
    }
    const hasJourney = urls.size < MAX_JOURNEYS && !urls.has(best.url);
    served.push({ workload, url: best.url, hasJourney });
    if (!hasJourney) continue;
    urls.add(best.url);
    if (risk) doubt(risk);
    else if (!best.isProbed) doubt('no probe names a path, and / may not be served');
  }
  if (served.length > 0) return { served, weak };
  const reason = 'no Service seems to speak HTTP, so the one journey is a placeholder that fails until you replace it';
  return { served, weak: [...weak, { field: 'journeys', workloads: [], reason }] };
}

function riskOf({ shownBy, url }: Endpoint): string | undefined {
  if (shownBy === 'nothing') return 'nothing says that the port speaks HTTP';
  return url.startsWith('https:') ? 'the port speaks HTTPS, and its certificate may not be trusted' : undefined;
}
