import { z } from 'zod';
import { groupBy, unique } from '../../../common/collections.ts';
import { toSeconds } from '../../../common/duration.ts';
import type { FailedJourney } from '../../../venues/telemetry/records.ts';
import { knownJourney } from '../../policy.ts';
import { limit, matches, name, newest, sinceSeconds, tool } from '../tool.ts';

const KINDS_SHOWN = 30;

export const getFailedJourneys = tool({
  name: 'get_failed_journeys',
  kind: 'look',
  needs: 'failedJourneys',
  description:
    "Examples of user journeys that went wrong, newest first: what the user expected and found, and each request with its answer and trace. send_request sends a request again; one that creates something may need a new id. A few examples are kept of each way of going wrong, and 'seen' lists those ways.",
  schema: z.strictObject({
    journey: name.optional(),
    kind: z
      .enum(['error', 'wrong', 'slow'])
      .optional()
      .describe('Only journeys with an error status, a wrong answer or a slow request'),
    contains: name.optional().describe("Only journeys with this text in a problem's 'what'"),
    sinceSeconds,
    limit: limit(2, 10),
  }),
  async run({ app, venue }, { journey, kind, contains = '', sinceSeconds, limit }) {
    if (journey !== undefined) knownJourney(app, journey);
    const wanted = (failure: FailedJourney): FailedJourney['problems'] =>
      failure.problems.filter((problem) => matches(kind, problem.kind) && problem.what.includes(contains));
    const found = (await venue.telemetry.failedJourneys()).filter(
      (failure) =>
        matches(journey, failure.journey) && toSeconds(failure.atMs) >= sinceSeconds && wanted(failure).length > 0,
    );
    const problems = found
      .toReversed()
      .flatMap((failure) => wanted(failure).map((problem) => ({ ...problem, failure })));
    const seen = [...groupBy(problems, ({ what }) => what)].slice(0, KINDS_SHOWN).map(([what, alike]) => ({
      what,
      kind: alike[0]?.kind,
      journeys: unique(alike.map(({ failure }) => failure.journey)),
      lastAtSeconds: toSeconds(alike[0]?.failure.atMs ?? 0),
    }));
    const { items, omitted } = newest(found, limit);
    return { seen, examples: items.map((failure) => viewOf(failure, app.entry)), omitted };
  },
});

function viewOf({ atMs, journey, problems, requests }: FailedJourney, service: string) {
  return {
    atSeconds: toSeconds(atMs),
    journey,
    problems,
    requests: requests.map(({ route, input, zone, durationMs, ...rest }) => ({
      send: { service, route, input: JSON.parse(input) as Record<string, unknown>, zone },
      ...rest,
      durationMs: Math.round(durationMs),
    })),
  };
}
