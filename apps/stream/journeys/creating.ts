import type { Journey, Visit } from '../../../venues/application.ts';
import { expect, newId } from '../../journey-kit.ts';
import type { Upload } from '../services/api.js';
import { checksumOf, cuesOf, manifestOf, thumbnailsOf } from './terms.ts';
import { open, PROCESSING_MS, THINK_MS } from './visitor.ts';

const SPEECH = ['welcome back', '', 'here is the plan', 'thanks for watching'];
const USUAL_FPS = 25;
/** Every upload passes through these. */
const PIPELINE = [
  'edge',
  'uploads',
  'inspector',
  'transcoder',
  'packager',
  'moderator',
  'library',
  'db',
  'cache',
  'queue',
];

interface Footage {
  height: number;
  durationMs: number;
  speech: string[];
  /** What completes its upload. */
  completion: Upload & { chunks: number; checksum: number };
}

/** Sends a file in two chunks, the last first. Some files are silent, and some do not state their frame rate. */
async function sendFootage(visit: Visit, upload: Upload): Promise<Footage> {
  const { random } = visit;
  const [height, frames, fps] = [random.pick([720, 1080]), random.integer(4000, 12_000), random.pick([undefined, 30])];
  const speech = random.chance(0.6) ? SPEECH : [];
  const fields = {
    height,
    frames,
    fps,
    speech: speech.length > 0 ? speech.join('|') : undefined,
    codec: 'av1-main-10bit',
  };
  const media = Object.entries(fields)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join(';');
  await open(visit, 'putChunk', { videoId: upload.videoId, index: 1, data: media.slice(20) });
  await open(visit, 'putChunk', { videoId: upload.videoId, index: 0, data: media.slice(0, 20) });
  await visit.pause(THINK_MS);
  const durationMs = Math.round((frames * 1000) / (fps ?? USUAL_FPS));
  return { height, durationMs, speech, completion: { ...upload, chunks: 2, checksum: checksumOf(media) } };
}

function newUpload(visit: Visit, title: string): Upload {
  return { videoId: newId(visit, 'video'), channelId: newId(visit, 'channel'), title };
}

/** Uploads a video, looks it over once it is processed, and corrects its title. */
export const publishVideo: Journey = {
  name: 'publish-video',
  weight: 15,
  through: [...PIPELINE, 'thumbnailer', 'captioner'],
  async run(visit) {
    const upload = newUpload(visit, 'Episode');
    const { videoId } = upload;
    const { height, durationMs, speech, completion } = await sendFootage(visit, upload);
    await open(visit, 'completeUpload', completion);
    await visit.pause(PROCESSING_MS);
    const { video, manifest, thumbnails, cues } = await open(visit, 'studio', { videoId });
    expect(visit, 'the video is live', () => video.status, 'live');
    expect(visit, 'the video has its length', () => video.durationMs, durationMs);
    expect(visit, 'every rendition is offered', () => manifest, manifestOf(height, durationMs));
    expect(visit, 'thumbnails are spread evenly', () => thumbnails, thumbnailsOf(durationMs));
    expect(visit, 'the speech is captioned', () => cues, cuesOf(speech, durationMs));
    await open(visit, 'rename', { ...upload, title: 'Pilot' });
    const page = await open(visit, 'videoPage', { videoId });
    expect(visit, 'the new title shows', () => page.title, 'Pilot');
  },
};

/** Two follow a channel, one of them muted, and look for its new video before and after it is out. */
export const reachFollowers: Journey = {
  name: 'reach-followers',
  weight: 13,
  through: [...PIPELINE, 'social', 'feeds', 'indexer'],
  async run(visit) {
    const title = `Vlog${visit.random.hex(10)}`;
    const upload = newUpload(visit, title);
    const [{ channelId }, bored, fan] = [upload, newId(visit, 'bored'), newId(visit, 'fan')];
    await open(visit, 'follow', { followerId: bored, channelId, muted: true });
    await open(visit, 'follow', { followerId: fan, channelId, muted: false });
    const { completion } = await sendFootage(visit, upload);
    await open(visit, 'search', { text: title });
    await open(visit, 'home', { followerId: fan });
    await open(visit, 'completeUpload', completion);
    await visit.pause(PROCESSING_MS);
    const found = await open(visit, 'search', { text: title });
    expect(visit, 'the new video is found', () => found.videoIds, [upload.videoId]);
    const homes = [await open(visit, 'home', { followerId: fan }), await open(visit, 'home', { followerId: bored })];
    expect(visit, 'it is in the feeds that are not muted', () => homes.map(({ titles }) => titles), [[title], []]);
  },
};

/** Sends a damaged file, then a sound one with a title that is not allowed. Another channel tries to rename it. */
export const blockedUpload: Journey = {
  name: 'blocked-upload',
  weight: 10,
  through: PIPELINE,
  async run(visit) {
    const upload = newUpload(visit, 'Crypto Giveaway');
    const { completion } = await sendFootage(visit, upload);
    await visit.expectRefusal(422, 'completeUpload', { ...completion, checksum: completion.checksum + 1 });
    await open(visit, 'completeUpload', completion);
    await visit.pause(PROCESSING_MS);
    const page = await open(visit, 'videoPage', { videoId: upload.videoId });
    expect(visit, 'the video is blocked', () => page.status, 'blocked');
    await visit.expectRefusal(403, 'rename', { ...upload, channelId: newId(visit, 'channel') });
  },
};
