import type { Journey } from '../../../venues/application.ts';
import { expect, newId } from '../../journey-kit.ts';
import { FILMS, PAYOUT_RATES, VIEWERS } from '../data.ts';
import { keyFor, manifestOf } from './terms.ts';
import { EVENT_WAIT_MS, open, THINK_MS } from './visitor.ts';

const BEAT_MS = 80;
const REWIND_MS = 5000;
const CREATOR_SHARE = 0.55;

export const browse: Journey = {
  name: 'browse',
  weight: 14,
  through: ['edge', 'indexer', 'library', 'db', 'cache'],
  async run(visit) {
    const { videoId, title, terms, durationMs } = visit.random.pick(FILMS);
    const found = await open(visit, 'search', { text: terms.join(' at ').toUpperCase() });
    expect(visit, 'the film is found by its title', () => found.videoIds, [videoId]);
    const page = await open(visit, 'videoPage', { videoId });
    const length = new Date(durationMs).toISOString().slice(14, 19).replace(/^0/, '');
    expect(visit, 'the page has the title and the length', () => page, { title, status: 'live', length });
  },
};

/** Plays a film, tries a second screen, which only the premium plan allows, and signs out. */
export const watch: Journey = {
  name: 'watch',
  weight: 14,
  through: ['edge', 'identity', 'playback', 'library', 'packager', 'license', 'db', 'cache'],
  async run(visit) {
    const [{ viewerId, plan }, { videoId, durationMs }] = [visit.random.pick(VIEWERS), visit.random.pick(FILMS)];
    const typed = visit.random.chance(0.5) ? viewerId : viewerId.replace('v', 'V');
    const { token } = await open(visit, 'signIn', { viewerId: typed, deviceId: newId(visit, 'device') });
    const premium = plan === 'premium';
    const { manifest, license } = await open(visit, 'play', { token, videoId, screen: 'tv' });
    expect(visit, "the plan's renditions are offered", () => manifest, manifestOf(premium ? 1080 : 720, durationMs));
    expect(visit, 'the license fits the film', () => license, {
      key: keyFor(videoId),
      level: premium ? 'hardware' : 'software',
      issuer: 'vault-production',
    });
    await visit.pause(THINK_MS);
    const second = { token, videoId, screen: 'phone' };
    await (premium ? open(visit, 'play', second) : visit.expectRefusal(409, 'play', second));
    const { screens } = await open(visit, 'stop', { token, screen: 'tv' });
    expect(visit, 'a stopped screen is free again', () => screens, Number(premium));
    await open(visit, 'signOut', { token });
    await visit.expectRefusal(401, 'play', second);
  },
};

/** Watches a live broadcast over a poor line, which repeats one heartbeat and delays another. Its creator looks on. */
export const tuneIn: Journey = {
  name: 'tune-in',
  weight: 12,
  through: ['edge', 'progress', 'counters', 'royalties', 'db', 'cache', 'queue'],
  async run(visit) {
    const { random } = visit;
    const broadcast = { videoId: newId(visit, 'live'), channelId: newId(visit, 'channel') };
    const session = {
      ...broadcast,
      sessionId: newId(visit, 'session'),
      country: random.pick(['de', 'in', 'fr', 'br']),
    };
    const [earlyMs, lateMs] = [random.integer(5000, 25_000), random.integer(35_000, 90_000)];
    await open(visit, 'earnings', broadcast);
    for (const [sequence, positionMs] of [
      [9, earlyMs],
      [10, lateMs],
      [10, lateMs],
      [8, 1000],
    ] as const) {
      await open(visit, 'beat', { ...session, sequence, positionMs });
      await visit.pause(BEAT_MS);
    }
    await visit.pause(EVENT_WAIT_MS);
    const resumed = await open(visit, 'resume', { sessionId: session.sessionId });
    expect(visit, 'it resumes just before where it stopped', () => resumed.positionMs, lateMs - REWIND_MS);
    const { cents, ...stats } = await open(visit, 'earnings', broadcast);
    expect(visit, 'the view is counted once', () => stats, {
      views: 1,
      watchedSeconds: Math.floor(lateMs / 1000),
    });
    const rate = PAYOUT_RATES[session.country.toUpperCase()] ?? PAYOUT_RATES.US ?? 0;
    expect(visit, 'the creator is paid once', () => cents, Math.floor((rate * CREATOR_SHARE) / 1000));
  },
};
