import { mkdirSync, readdirSync, readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { masksFor } from '../../agent-runtime/outside/masks.ts';
import { readBundle } from '../../bundles/read.ts';
import { DEFAULT_CONFIG } from '../../config/run-config.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { readBaseline } from '../../orchestrator/runs/baseline.ts';
import { buildHash } from '../../orchestrator/runs/build-hash.ts';
import { openPairedCache, pairedJourneys } from '../../orchestrator/runs/paired.ts';
import { PairedStore } from '../../orchestrator/runs/paired-store.ts';
import { runMarathon } from '../../orchestrator/runs/run.ts';
import { scratch } from '../support/scratch.js';

const MADE_UP = [{ fromMs: 0, total: 7, failed: 3, slow: 1, calls: 9 }];
const listed = specOf({ ...DEFAULT_CONFIG, schedule: [{ fault: 'wedged-pod/search', atMs: 10_000 }] });
const spec = { ...listed, schedule: { durationMs: 11_000, faults: [], deploys: [], noise: [] } };

afterEach(() => vi.unstubAllEnvs());

test('a paired run is played once, and then comes from the cache for the same run and for no other', async () => {
  const folder = scratch();
  vi.stubEnv('MARATHON_CACHE', folder);
  const { baseline } = readBundle((await runMarathon(spec, { out: scratch() })).bundle);
  const [key, ...others] = readdirSync(join(folder, 'paired-runs')).map((name) => basename(name, '.json'));
  const cache = openPairedCache();
  expect(baseline[0].total).toBeGreaterThan(0);
  expect([cache.read(key), others]).toEqual([baseline, []]);

  cache.write(key, MADE_UP);
  // With this signal, a run that would have to be played is refused.
  const find = (config, schedule) =>
    pairedJourneys(
      { config: { ...spec.config, ...config }, schedule: { ...spec.schedule, ...schedule } },
      cache,
      AbortSignal.abort('not cached'),
    ).catch((reason) => reason);
  expect(await find({ agent: 'oracle', label: 'other' })).toEqual(MADE_UP);
  const differing = [
    find({ seed: 2 }),
    find({ app: 'rail' }),
    find({ faultPacks: [{ name: 'mine', sha256: 'a' }] }),
    find({ appFolder: { sha256: 'a', faultsSha256: 'b' } }),
    find({}, { durationMs: 12_000 }),
  ];
  expect(await Promise.all(differing)).toEqual(Array(5).fill('not cached'));
});

test('there is no cache when it is off, or cannot be made', () => {
  expect(openPairedCache()).toBeUndefined();
  const file = join(scratch(), 'file');
  writeFileSync(file, '');
  vi.stubEnv('MARATHON_CACHE', file);
  expect(openPairedCache()).toBeUndefined();
});

test("an agent's sandbox hides the cache, and the usual one that is not in use", () => {
  const folder = realpathSync(scratch());
  vi.stubEnv('XDG_CACHE_HOME', folder);
  for (const chosen of ['', folder]) {
    vi.stubEnv('MARATHON_CACHE', chosen);
    openPairedCache();
  }
  expect(masksFor(folder, [])).toEqual(
    expect.arrayContaining([join(folder, 'paired-runs'), join(folder, 'marathon', 'paired-runs')]),
  );
});

test("the build's hash follows the compiled code and the applications' files", () => {
  const root = scratch();
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const paths = ['package.json', 'dist/venues/mesh.js', 'apps/shop/changes/cart/a.patch', 'apps/shop/load.json'];
  for (const path of paths) write(path, 'a');
  const hashes = [buildHash(root), buildHash(root), ...paths.map((path) => (write(path, 'b'), buildHash(root)))];
  expect([hashes[0] === hashes[1], new Set(hashes).size]).toEqual([true, 5]);
});

describe('a store of paired runs', () => {
  test.each([
    ['is cut short', (text) => text.slice(0, -5)],
    ['has another number', (text) => text.replace('"failed":3', '"failed":4')],
    ['has another shape', () => '[]'],
  ])('takes an entry that %s for missing', (_, damage) => {
    const store = new PairedStore(scratch());
    store.write('a', MADE_UP);
    writeFileSync(store.pathOf('a'), damage(readFileSync(store.pathOf('a'), 'utf8')));
    expect(store.read('a')).toBeUndefined();
  });

  test('drops what was used longest ago, and only its own files', () => {
    const folder = scratch();
    const store = new PairedStore(folder);
    writeFileSync(join(folder, 'notes.txt'), 'x'.repeat(1000));
    ['a', 'b', 'c'].forEach((key, index) => {
      store.write(key, MADE_UP);
      utimesSync(store.pathOf(key), index + 1, index + 1);
    });
    store.read('a');
    store.trim(2 * readFileSync(store.pathOf('a')).length);
    expect(readdirSync(folder).sort()).toEqual(['a.json', 'c.json', 'notes.txt']);
  });
});

test('any bundle of the same run that holds a paired run is a baseline', async () => {
  const sealed = async (baseline) => (await runMarathon(spec, { out: scratch(), baseline })).bundle;
  const bundle = await sealed(MADE_UP);
  const readFor = (config) => readBaseline(bundle, { ...spec, config: { ...spec.config, ...config } });
  expect(readFor({ agent: 'oracle' })).toEqual(MADE_UP);
  expect(() => readFor({ seed: 2 })).toThrow('its seed is 1 and not 2');
  expect(() => readFor({ faultPacks: [{ name: 'mine', sha256: 'a' }] })).toThrow('its fault packs differ');
  expect(() => readFor({ traffic: 0.5 })).toThrow('its traffic differs');
  const without = await sealed([]);
  expect(() => readBaseline(without, spec)).toThrow('it holds no paired run, and its agent is runbook and not noop');
});
