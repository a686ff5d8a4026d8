import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, requireSandbox } from '../support/app-folder.js';
import { backgroundRun, marathon } from '../support/cli.js';
import { skipsTurn } from '../support/sample.js';
import { scratch } from '../support/scratch.js';

async function newApp() {
  const home = scratch();
  await marathon(home, ['app', 'new', 'cinema']);
  return { home, folder: join(home, 'cinema'), run: (...args) => marathon(home, [...args, '--json']) };
}

test.skipIf(skipsTurn(2, 3))(
  'the oracle scores 90 on a new application with a generated defect, in the sandbox, across a crash, and it replays',
  async () => {
    const { home, folder, run } = await newApp();
    requireSandbox(folder);
    const verdicts = (await run('faults', 'validate', '--app', 'cinema', 'tight-limit', 'stuck-migration')).json();
    expect(verdicts.map(({ admitted }) => admitted)).toEqual([true, true]);
    const pack = (
      await run('faults', 'generate', '--app', 'cinema', '--seed', '1', '--count', '1', '--out', 'pack')
    ).json();

    const parts = ['--app', 'cinema', '--fault-pack', 'pack'];
    const first = backgroundRun(home, ['run', '--agent', 'oracle', '--schedule', 'short', ...parts]);
    const path = join(home, 'runs', 'cinema-oracle-seed1');
    await first.until(async () =>
      (await readFile(join(path, 'log.jsonl'), 'utf8').catch(() => '')).includes('fault.injected'),
    );
    await first.kill();
    const result = (await run('resume', path)).json();
    expect(result.score).toBeGreaterThanOrEqual(90);
    expect(result.faults).toContainEqual(
      expect.objectContaining({ mechanism: pack.faults[0].split('/')[0], family: 'code', repaired: true }),
    );

    expect((await run('score', result.bundle)).json().score).toBe(result.score);
    expect((await run('replay', result.bundle)).json()).toMatchObject({
      confirmed: null,
      obstacle: expect.stringContaining('add --app FOLDER'),
    });
    expect((await run('replay', result.bundle, ...parts)).json().confirmed).toBe(true);
    const again = (await run('rerun', result.bundle, '--fault', 'F1', '--agent', 'oracle', ...parts)).json();
    expect(again.faults).toContainEqual(expect.objectContaining({ id: 'F1', repaired: true }));
  },
);

test.skipIf(skipsTurn(3, 3)).each([
  [
    'a change',
    ['changes/bookings/cancelled-once.patch', 'Math.max(0, booking', 'Math.min(900, booking'],
    /cancelled-once.patch: with this change, the journey cancel fails its check that all but the fee is refunded/,
  ],
  [
    'a tunable',
    ['application.yaml', '[8, 10, 12]', '[4, 10]'],
    /application.yaml: with the tunable party.maxSize of kiosk at 4, the journey \w+ fails .* 400/,
  ],
])('validation refuses %s that is meant to be harmless and is not', async (_, change, message) => {
  const { folder, run } = await newApp();
  edit(folder, ...change);
  expect(await run('faults', 'validate', '--app', 'cinema')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
