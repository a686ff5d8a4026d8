import { builtPath } from '../../common/product.ts';
import type { App, BuiltInApp } from '../app.ts';
import { readLoad, readRepository, servicesOf } from '../repository.ts';
import { TABLES } from './data.ts';
import { FAULT_SITES } from './faults/index.ts';
import { JOURNEYS } from './journeys/index.ts';

const PLANNED_RPS = {
  edge: 12.1,
  identity: 1.5,
  uploads: 2.5,
  inspector: 0.76,
  transcoder: 0.76,
  packager: 3.4,
  thumbnailer: 1.1,
  captioner: 1.1,
  moderator: 1.4,
  library: 4,
  indexer: 1.4,
  feeds: 1.4,
  social: 2,
  playback: 1.2,
  license: 0.44,
  progress: 1.2,
  counters: 1.2,
  royalties: 0.95,
  comments: 1.1,
  notifier: 1.9,
};

const SUBSCRIBERS = {
  'upload.completed': ['inspector', 'moderator'],
  'media.inspected': ['transcoder', 'thumbnailer', 'captioner'],
  'rendition.encoded': ['packager'],
  'video.packaged': ['library'],
  'video.reviewed': ['library'],
  'video.published': ['indexer', 'feeds'],
  'channel.followed': ['notifier'],
  'comment.posted': ['notifier'],
  'watch.ticked': ['counters'],
  'view.counted': ['royalties'],
};

/** `upload.completed` goes to `onUploadCompleted`. */
function routeFor(topic: string): string {
  return `on.${topic}`.replace(/\.(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/**
 * A video platform: twenty services, most of them workers that meet only through topics, with caches in front of what
 * they make. A request is answered at once and goes wrong later, so trouble shows as work that is missing, late or stale.
 */
export const stream: BuiltInApp = { load, faultSites: FAULT_SITES };

function load(): App {
  const repository = { name: 'stream', files: readRepository('stream') };
  return {
    ...repository,
    entry: 'edge',
    services: servicesOf(repository, PLANNED_RPS),
    tables: TABLES,
    subscriptions: [
      ...Object.entries(SUBSCRIBERS).flatMap(([topic, services]) =>
        services.map((service) => ({ topic, service, route: routeFor(topic) })),
      ),
      { topic: 'video.reindexed', service: 'indexer', route: routeFor('video.published') },
    ],
    onlyInCache: {
      identity: ['session:'],
      uploads: ['chunk:'],
      feeds: ['feed:'],
      playback: ['screens:'],
      notifier: ['inbox:'],
    },
    journeys: JOURNEYS,
    journeysModule: builtPath('apps/stream/journeys/index'),
    journeysPerSecond: 4,
    retainedByteWeight: 8192,
    load: readLoad('stream'),
    tunables: {
      edge: { 'search.maxLength': [60, 80, 120] },
      identity: { 'session.ttlSeconds': [300, 600, 800] },
      uploads: { 'chunks.ttlSeconds': [45, 60, 90], 'chunks.maxBytes': [2048, 4096, 8192] },
      inspector: { 'media.maxHeight': [1440, 2160, 4320] },
      transcoder: { 'encode.passes': [1, 2] },
      packager: { 'manifest.cacheSeconds': [5, 10, 15] },
      thumbnailer: { 'render.waitMs': [2, 5, 10] },
      moderator: { 'review.blockAt': [4, 5, 6] },
      library: { 'video.cacheSeconds': [10, 20, 30] },
      indexer: { 'results.limit': [5, 10, 20], 'misses.cacheSeconds': [0.1, 0.2, 0.5] },
      feeds: { 'feed.length': [10, 20, 50], 'feed.ttlSeconds': [90, 120, 180], 'feed.cacheSeconds': [0.1, 0.2, 0.5] },
      social: { 'followers.cacheSeconds': [15, 30, 60] },
      playback: { 'premium.screens': [3, 4, 6], 'lease.seconds': [60, 90, 120] },
      progress: { 'position.ttlSeconds': [90, 120, 180] },
      counters: { 'stats.cacheSeconds': [0.1, 0.2, 0.5], 'view.afterSeconds': [28, 30, 32] },
      comments: { 'comment.maxLength': [280, 500, 1000], 'thread.cacheSeconds': [15, 30, 60] },
      notifier: { 'inbox.ttlSeconds': [90, 120, 300] },
    },
    strayRequests: [
      { name: 'dead-links', route: 'videoPage', input: { videoId: 'film-00' }, refusedBy: ['edge', 'library'] },
      { name: 'scanner', route: 'xmlrpc.php', input: {}, refusedBy: ['edge'] },
    ],
  };
}
