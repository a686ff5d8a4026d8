import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { releasesOf } from '../../changes/pipeline.ts';
import { EventClock } from '../../orchestrator/engine/event-clock.ts';
import { MIN_TRAFFIC, withTraffic } from '../../venues/application.ts';
import { embeddedVenue } from '../../venues/embedded/venue.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';

// On a cluster a probe sends a slow journey again, so nothing that a service keeps in memory may refuse the second.
test.each(['shop', 'stream', 'rail'])('each journey of %s passes twice with the same inputs', async (name) => {
  const app = withTraffic(loadApp(name), MIN_TRAFFIC);
  const clock = new EventClock();
  const venue = embeddedVenue({ application: app, releases: releasesOf(app), seed: 1, clock }, () => nativeEngine);
  const results = await clock.run(async () => {
    await venue.start();
    const twice = async (journey) => [await venue.traffic.probe(journey), await venue.traffic.probe(journey)];
    const journeys = app.journeys.flatMap(({ name: journey, through }) =>
      through.map((target) => ({ journey, target })),
    );
    const all = [];
    for (const [key, journey] of journeys.entries())
      all.push(
        twice({ ...journey, zone: 'zone-a', key }).then((both) => both.map((each) => ({ ...journey, ...each }))),
      );
    return (await Promise.all(all)).flat();
  });
  expect(results.length).toBeGreaterThan(2 * app.journeys.length);
  expect(results.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
});
