import type { App } from '../../../apps/app.ts';
import type { Tree } from '../../../changes/edits.ts';
import type { Clock } from '../../../common/clock.ts';
import { obtain } from '../../../common/collections.ts';
import { formatDuration, MINUTE, SECOND } from '../../../common/duration.ts';
import { deriveKey } from '../../../common/random.ts';
import { type Journey, type Visit, ZONES } from '../../../venues/application.ts';
import type { Carrier } from '../../../venues/runtime/mesh.ts';
import type { FailedJourney } from '../../../venues/telemetry/records.ts';
import type { Venue } from '../../../venues/venue.ts';
import { onBareVenue } from '../embedded/bare-venue.ts';

/** Finds out whether an application with no fault in it is healthy. */

const PROBES_PER_JOURNEY = 12;
/** A probe's round waits for its slowest journey. */
const MAX_JOURNEY_MS = 10 * SECOND;
/** Time for the messages that a journey has caused to be delivered. */
const SETTLE_MS = SECOND;
/** Longer than the slowest alert on traffic takes to fire. */
export const HEALTHY_FOR_MS = 3 * MINUTE;

/** Something that is wrong with an application. The message goes after the name of a file. */
export class Unhealthy extends Error {}

/** Sends each journey as a probe does: alone, on data of its own. Resolves with the services that each has reached. */
export function probeJourneys(app: App): Promise<Map<string, Set<string>>> {
  const reached = new Map<string, Set<string>>();
  let current = new Set<string>();
  const around =
    (carry: Carrier): Carrier =>
    (hop, service, ...request) => {
      current.add(service);
      carry(hop, service, ...request);
    };
  const watched = { ...app, journeys: app.journeys.map(awaitingEachStep) };
  return onBareVenue(watched, { withoutUsers: true, around }, async ({ traffic }, clock) => {
    for (const { name: journey } of app.journeys) {
      current = obtain(reached, journey, () => new Set());
      for (let number = 0; number < PROBES_PER_JOURNEY; number++) {
        const { outcome, detail } = await Promise.race([
          traffic.probe({ journey, target: undefined, zone: undefined, key: deriveKey(0, number) }),
          clock
            .sleep(MAX_JOURNEY_MS)
            .then(() => ({ outcome: 'failed', detail: `it takes over ${formatDuration(MAX_JOURNEY_MS)}` })),
        ]);
        if (outcome !== 'ok') throw new Unhealthy(`the journey ${journey} fails when it is sent alone: ${detail}`);
      }
      if (current.size === 0) throw new Unhealthy(`the journey ${journey} sends no request`);
      await clock.sleep(SETTLE_MS);
    }
    return reached;
  });
}

/** Runs the users' traffic on a repository, and throws if a journey fails or is slow, or an alert fires. */
export function requireHealthy(app: App, forMs: number, tree?: Tree): Promise<void> {
  return onBareVenue({ ...app, journeys: app.journeys.map(awaitingEachStep) }, { tree }, async (venue, clock) => {
    const alerts: string[] = [];
    venue.telemetry.alerts$.subscribe(({ alert: { rule, service } }) => alerts.push(`${rule} fires on ${service}`));
    await watchJourneys(venue, clock, forMs);
    if (alerts[0]) throw new Unhealthy(`the alert ${alerts[0]}`);
  });
}

/** Throws unless the entry service refuses each stray request as a client's mistake. */
export function requireRefusals(app: App): Promise<void> {
  return onBareVenue(app, { withoutUsers: true }, async ({ traffic }) => {
    for (const { name, route, input } of app.strayRequests) {
      const { status } = await traffic.send({ service: app.entry, zone: ZONES[0], route, input });
      if (status < 400 || status > 499)
        throw new Unhealthy(
          `the stray request ${name} is answered with ${status}; it must be refused, with 400 to 499`,
        );
    }
  });
}

async function watchJourneys({ telemetry }: Venue, clock: Clock, forMs: number): Promise<void> {
  for (const endMs = clock.now() + forMs; clock.now() < endMs; ) {
    await clock.sleep(5 * SECOND);
    const [failed] = await telemetry.failedJourneys();
    if (failed) throw new Unhealthy(failureText(failed));
  }
}

function failureText({ journey, problems: [problem], requests }: FailedJourney): string {
  const request = requests[problem?.request ?? -1];
  const expected = problem?.expected === undefined ? '' : `expected ${problem.expected}, `;
  return [
    `the journey ${journey} fails its check that ${problem?.what}${problem?.at ? `, at ${problem.at}` : ''}: ${expected}found ${problem?.found}`,
    ...(request ? [`  ${request.route} ${request.input} was answered with ${request.status} ${request.answer}`] : []),
  ].join('\n');
}

/** The journey, made to fail if it ends before one of its steps. Under a fault, such a step's failure would go nowhere. */
function awaitingEachStep(journey: Journey): Journey {
  return {
    ...journey,
    async run(visit) {
      const open = new Set<{ route: string }>();
      const tracked = <T>(route: string, step: Promise<T>): Promise<T> => {
        const entry = { route };
        open.add(entry);
        const close = (): boolean => open.delete(entry);
        step.then(close, close);
        return step;
      };
      const watched: Visit = {
        random: visit.random,
        request: (route, ...rest) => tracked(route, visit.request(route, ...rest)),
        expectRefusal: (status, route, ...rest) => tracked(route, visit.expectRefusal(status, route, ...rest)),
        check: visit.check.bind(visit),
        stored: visit.stored.bind(visit),
        pause: visit.pause.bind(visit),
      };
      await journey.run(watched);
      const [left] = open;
      if (left) visit.check(`its request to ${left.route} is awaited`, () => false, true);
    },
  };
}
