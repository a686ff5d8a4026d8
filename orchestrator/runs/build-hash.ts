import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRODUCT_ROOT } from '../../common/product.ts';

/** What a thread loads from each folder: the compiled harness, and the applications' source, changes and measurements. */
const LOADED = { dist: /\.js$/, apps: /(?<!\.ts)$/ };

/** Differs between two builds that could play a run differently, even if nobody has raised the world's version. */
export function buildHash(root = PRODUCT_ROOT): string {
  const paths = Object.entries(LOADED).flatMap(([folder, pattern]) =>
    filesUnder(root, folder).filter((path) => pattern.test(path)),
  );
  const hash = createHash('sha256').update(process.versions.v8);
  for (const path of ['package.json', ...paths.sort()]) {
    const content = readFileSync(join(root, path));
    hash.update(`\n${path} ${content.length}\n`).update(content);
  }
  return hash.digest('hex');
}

function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(root, join(folder, entry.name)) : join(folder, entry.name),
  );
}
