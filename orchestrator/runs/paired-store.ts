import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type JourneyCount, journeyCountSchema } from '../../bundles/evidence.ts';
import { remove, writeAtomically } from '../../common/disk.ts';
import { orElse } from '../../common/errors.ts';
import { canonicalJson, sha256 } from '../../common/hash.ts';

/** An entry, or what a crash has left of one. Nothing else in the folder is ever deleted. */
const ENTRY_NAME = /^[0-9a-f]+\.json(\.partial)?$/;

const entrySchema = z.object({ checksum: z.string(), journeys: z.array(journeyCountSchema) });

/** A folder of paired runs' journeys, by a hexadecimal key. */
export class PairedStore {
  readonly #folder: string;

  /** Makes the folder. */
  constructor(folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#folder = folder;
  }

  pathOf(key: string): string {
    return join(this.#folder, `${key}.json`);
  }

  /** An entry that is damaged counts as missing. One that is found counts as just used. */
  read(key: string): JourneyCount[] | undefined {
    const path = this.pathOf(key);
    const entry = orElse(undefined, () => entrySchema.parse(JSON.parse(readFileSync(path, 'utf8'))));
    if (!entry || entry.checksum !== checksumOf(key, entry.journeys)) return undefined;
    orElse(undefined, () => utimesSync(path, new Date(), new Date()));
    return entry.journeys;
  }

  write(key: string, journeys: readonly JourneyCount[]): void {
    writeAtomically(this.pathOf(key), JSON.stringify({ checksum: checksumOf(key, journeys), journeys }));
  }

  /** Deletes the entries that were used longest ago, until the rest fit. */
  trim(maxBytes: number): void {
    const files = readdirSync(this.#folder).flatMap((name) => {
      const path = join(this.#folder, name);
      const stats = ENTRY_NAME.test(name) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? { path, bytes: stats.size, usedMs: stats.mtimeMs } : [];
    });
    let keptBytes = 0;
    for (const { path, bytes } of files.sort((a, b) => b.usedMs - a.usedMs)) {
      keptBytes += bytes;
      if (keptBytes > maxBytes) remove(path);
    }
  }
}

function checksumOf(key: string, journeys: readonly JourneyCount[]): string {
  return sha256(canonicalJson([key, journeys]));
}
