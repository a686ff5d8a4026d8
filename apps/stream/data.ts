import { MINUTE } from '../../common/duration.ts';
import { Random } from '../../common/random.ts';
import type { Table } from '../../venues/application.ts';
import { rowsOf } from '../rows.ts';
import { manifestOf } from './journeys/terms.ts';
import type { Plan } from './services/api.js';

/** The platform's stored data at the start of every run. It does not depend on the run's seed. */
const random = Random.stream(0, 'stream data');

const PLACES = ['Harbour', 'Glacier', 'Orchard', 'Canyon', 'Market', 'Lighthouse'];
const TIMES = ['Dawn', 'Noon', 'Dusk', 'Midnight'];

export const FILMS = PLACES.flatMap((place) => TIMES.map((time) => ({ place, time }))).map(
  ({ place, time }, index) => ({
    videoId: `film-${String(index + 1).padStart(2, '0')}`,
    channelId: `studio-${place.toLowerCase()}`,
    title: `The ${place} at ${time}`,
    terms: [place, time],
    durationMs: random.integer(90_000, 900_000),
  }),
);

export const VIEWERS: readonly { viewerId: string; plan: Plan }[] = Array.from({ length: 200 }, (_, index) => ({
  viewerId: `viewer${index + 1}`,
  plan: index % 2 === 0 ? 'basic' : 'premium',
}));

/** What a view earns, in thousandths of a cent. Other countries are paid as the US is. */
export const PAYOUT_RATES: Readonly<Record<string, number>> = { US: 9100, DE: 14_300, IN: 2500 };

const retainMs = 10 * MINUTE;

export const TABLES: readonly Table[] = [
  { name: 'viewers', owner: 'identity', rows: rowsOf(VIEWERS, ({ viewerId, plan }) => [viewerId, { plan }]) },
  { name: 'renditions', owner: 'packager', indexes: ['videoId'], retainMs },
  {
    name: 'manifests',
    owner: 'packager',
    retainMs,
    rows: rowsOf(FILMS, ({ videoId, durationMs }) => [videoId, manifestOf(1080, durationMs)]),
  },
  { name: 'strips', owner: 'thumbnailer', retainMs },
  { name: 'tracks', owner: 'captioner', retainMs },
  {
    name: 'terms',
    owner: 'moderator',
    rows: { giveaway: { severity: 3 }, crypto: { severity: 3 }, rubbish: { severity: 1 } },
  },
  {
    name: 'videos',
    owner: 'library',
    retainMs,
    rows: rowsOf(FILMS, ({ terms: _terms, ...film }) => [film.videoId, { ...film, status: 'live', approved: true }]),
  },
  {
    name: 'postings',
    owner: 'indexer',
    indexes: ['term'],
    retainMs,
    rows: rowsOf(
      FILMS.flatMap(({ videoId, terms }) => terms.map((term) => ({ term: term.toLowerCase(), videoId }))),
      (posting) => [`${posting.term}:${posting.videoId}`, posting],
    ),
  },
  { name: 'follows', owner: 'social', indexes: ['channelId'], retainMs },
  { name: 'ticks', owner: 'counters', retainMs },
  { name: 'stats', owner: 'counters', retainMs },
  {
    name: 'payout_rates',
    owner: 'royalties',
    rows: rowsOf(Object.entries(PAYOUT_RATES), ([country, milliCents]) => [country, { milliCents }]),
  },
  { name: 'earnings', owner: 'royalties', indexes: ['channelId'], retainMs },
  { name: 'comments', owner: 'comments', indexes: ['threadId'], retainMs },
];
