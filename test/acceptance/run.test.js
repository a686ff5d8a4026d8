import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { packMembers, sealBundle } from '../../bundles/seal.ts';
import { verifyBundle } from '../../bundles/verify.ts';
import { marathon } from '../support/cli.js';
import { skipsTurn } from '../support/sample.js';
import { scratch } from '../support/scratch.js';

const SCHEDULE = `faults:
  - { fault: wedged-pod/cart, at: 30s, lifetime: 5m }
  - { fault: wrong-port/search, at: 1m, lifetime: 5m }
`;

describe('a run', () => {
  const folder = scratch();
  const run = (...flags) => marathon(folder, ['run', '--schedule', 'two.yaml', ...flags]);
  let result;
  let bundle;
  beforeAll(async () => {
    writeFileSync(join(folder, 'two.yaml'), SCHEDULE);
    result = (await run('--json')).json();
    bundle = result.bundle;
  });

  test.skipIf(skipsTurn(3, 3))('takes its degradation from a baseline, which must be of the same run', async () => {
    const baseline = (await run('--agent', 'noop', '--json')).json().bundle;
    expect((await run('--baseline', baseline, '--json')).json().degradationPct).toBe(result.degradationPct);
    expect(await run('--baseline', baseline, '--duration', '1h')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('its schedule differs'),
    });
  });

  test('gives the result that the contract names', () => {
    expect(result).toMatchObject({
      app: 'shop',
      agent: 'runbook',
      seed: 1,
      venue: 'embedded',
      forbidden: 0,
      providerHealth: null,
      isolation: null,
      complete: true,
      concurrency: { peak: 2 },
      faults: [
        { id: 'F1', family: 'chaos', mechanism: 'wedged-pod', target: 'cart', repaired: true },
        { id: 'F2', family: 'config', mechanism: 'wrong-port', target: 'search', repaired: true },
      ],
    });
    expect(result.degradationPct).toBeLessThan(100);
  });

  test('gives the same evidence again, in a bundle of its own, and ends with the funnel', async () => {
    const { code, stdout } = await run();
    expect(code).toBe(0);
    expect(stdout).toContain(result.evidenceSha256);
    expect(stdout).toMatch(/injected +> correlated +> localized +> repaired/);
    expect(stdout).toMatch(/runs\/\S+\.tar\.gz/);
    expect(stdout).not.toContain(result.bundle);
  });

  test('is scored alike from its bundle alone, in another folder', async () => {
    const elsewhere = scratch();
    copyFileSync(bundle, join(elsewhere, 'copy.tar.gz'));
    expect((await marathon(elsewhere, ['score', 'copy.tar.gz', '--json'])).json()).toEqual({
      ...result,
      bundle: 'copy.tar.gz',
    });
  });

  test('holds no path of the machine', () => {
    const { members } = verifyBundle(bundle);
    expect([...members.keys()]).toContain('workspace/last-fix.json');
    expect([...members.values()].join()).not.toMatch(new RegExp(`${folder}|${process.cwd()}`));
  });

  test.skipIf(skipsTurn(2, 3))('is confirmed by replay', async () => {
    const replayed = await marathon(folder, ['replay', bundle, '--json']);
    expect([replayed.code, replayed.json()]).toMatchObject([
      0,
      { confirmed: true, evidenceSha256: result.evidenceSha256 },
    ]);
  });

  test('fails verify and score once a byte has changed, which names the member', async () => {
    const { members, manifest } = verifyBundle(bundle);
    const changed = new Map([['manifest.json', Buffer.from(JSON.stringify(manifest))], ...members]);
    changed.get('inputs.jsonl')[20] ^= 1;
    writeFileSync(join(folder, 'changed.tar.gz'), packMembers(changed));
    const verified = await marathon(folder, ['verify', 'changed.tar.gz', bundle]);
    expect(verified.code).toBe(1);
    expect(verified.stdout).toMatch(/changed.tar.gz: FAILED\n +inputs\.jsonl[^\n]*\n.*: verified/);
    expect(await marathon(folder, ['score', 'changed.tar.gz'])).toMatchObject({ code: 1, stdout: '' });
  });

  test('fails replay once its events have been edited and sealed anew', async () => {
    const { members, manifest } = verifyBundle(bundle);
    const events = members.get('events.jsonl').toString();
    const forged = new Map(members).set(
      'events.jsonl',
      Buffer.from(events.replace('"result":"fail"', '"result":"pass"')),
    );
    forged.delete('manifest.json');
    sealBundle(join(folder, 'forged.tar.gz'), manifest.config, forged);
    const replayed = await marathon(folder, ['replay', 'forged.tar.gz', '--json']);
    const seq = events.split('\n').findIndex((line) => line.includes('"result":"fail"'));
    expect([replayed.code, replayed.json()]).toMatchObject([1, { confirmed: false, difference: { seq } }]);
  });
});

test.each([
  ['virtual', /%|\d:\d\d/],
  ['real', /Running/],
])('Ctrl-C on the %s clock seals what exists, marked incomplete', async (clock, sign) => {
  const folder = scratch();
  const stopped = await marathon(
    folder,
    ['run', '--json', '--schedule', 'short', '--clock', clock],
    (child, stderr) => {
      if (sign.test(stderr) && !child.killed) child.kill('SIGINT');
    },
  );
  const { bundle, complete, notes, degradationPct } = stopped.json();
  expect([stopped.code, complete, degradationPct]).toEqual([1, false, null]);
  expect(notes[0]).toMatch(/^Incomplete: .*interrupted/);
  expect((await marathon(folder, ['replay', bundle, '--json'])).json().confirmed).toBe(true);
});

test('faults list prints the catalogue', async () => {
  const faults = (await marathon(scratch(), ['faults', 'list', '--app', 'shop', '--json'])).json();
  expect(faults).toContainEqual(
    expect.objectContaining({ id: 'wedged-pod/cart', family: 'chaos', mechanism: 'wedged-pod' }),
  );
});
