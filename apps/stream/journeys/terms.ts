import type { Cue, Manifest } from '../services/api.js';

/** What the platform promises creators and viewers, worked out apart from its services. */

const KBPS_BY_HEIGHT = [
  [1080, 5200],
  [720, 2800],
  [480, 1100],
  [240, 300],
] as const;
const SEGMENT_MS = 6000;
const VAULT_KEY = 7;

export function manifestOf(maxHeight: number, durationMs: number): Manifest {
  const renditions = KBPS_BY_HEIGHT.filter(([height]) => height <= maxHeight).map(([height, kbps]) => ({
    height,
    kbps,
  }));
  return { renditions, segments: Math.ceil(durationMs / SEGMENT_MS) };
}

export function thumbnailsOf(durationMs: number): number[] {
  return [1, 3, 5, 7].map((eighths) => Math.floor((durationMs * eighths) / 8000));
}

/** Such as 2:05.250, for less than an hour. */
function clockOf(ms: number): string {
  return new Date(ms).toISOString().slice(14, 23).replace(/^0/, '');
}

export function cuesOf(speech: readonly string[], durationMs: number): Cue[] {
  return speech
    .map((line, index) => ({
      at: clockOf(Math.floor((durationMs * index) / speech.length)),
      text: line.replace(/^./, (letter) => letter.toUpperCase()),
    }))
    .filter(({ text }) => text !== '');
}

export function checksumOf(media: string): number {
  return Buffer.from(media).reduce((total, byte, place) => total + byte * (place + 1), 0) % 65_521;
}

export function keyFor(videoId: string): string {
  return Buffer.from(videoId)
    .reduce((hash, byte) => (hash * 31 + byte) % 1_000_003, VAULT_KEY)
    .toString(16);
}
