import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const TSC = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');

/** Checks the JSDoc types of all the changes in one run of the compiler. Each gets a copy of its service's folder. */
export function checkTypes(app, changes, report) {
  const folder = mkdtempSync(join(tmpdir(), 'marathon-types-'));
  const files = [
    ['package.json', '{"type":"module"}'],
    ['tsconfig.json', readFileSync(new URL('../../apps/tsconfig.json', import.meta.url))],
    ...Object.entries(app.files).filter(([path]) => path.endsWith('.d.ts')),
    ...changes.flatMap(({ service, slug, after }) =>
      Object.entries(after).map(([path, text]) => [
        path.replace(`/services/${service}/`, `/services/${service}+${slug}/`),
        text,
      ]),
    ),
  ];
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const { status, stdout, stderr } = spawnSync(process.execPath, [TSC], { cwd: folder, encoding: 'utf8' });
    if (status !== 0) report.fail('types', `\n${stdout}${stderr}`.trimEnd());
  } finally {
    rmSync(folder, { recursive: true });
  }
}
