export const MIB = 2 ** 20;

/** A larger bundle is not opened, since it is read in memory. */
export const MAX_UNPACKED_BYTES = 1024 * MIB;

/** A run is ended once its journal holds this much of either. With a full workspace and its history, they still fit in a bundle. */
export const MAX_JOURNAL_BYTES = { events: 384 * MIB, inputs: 128 * MIB };

/** The workspace's history keeps no larger file, and stops once it holds this much of a run. */
export const WORKSPACE_HISTORY_BYTES = { file: 16 * MIB, run: 128 * MIB };

/** How far a file of this size may unpack. It keeps a small file from taking much memory. Sealing holds to it too. */
export function maxUnpackedBytes(packedBytes: number): number {
  return Math.min(MAX_UNPACKED_BYTES, 100 * packedBytes + 128 * MIB);
}
