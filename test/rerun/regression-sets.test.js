import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readBundle } from '../../bundles/read.ts';
import { readMustPassFile } from '../../config/must-pass-file.ts';
import { compare, diff, gate, InputError, score } from '../../library/index.ts';
import { readBaseline } from '../../orchestrator/runs/baseline.ts';
import { diffText } from '../../reports/diff.ts';
import { runPage } from '../../reports/html/run-page.ts';
import { sealedView } from '../../reports/html/run-view.ts';
import { summaryOf } from '../../reports/summary.ts';
import { diff as diffRuns } from '../../scoring/compare/diff.ts';
import { marathon } from '../support/cli.js';
import { HOSTILE, madeUpBundle, madeUpRun } from '../support/made-up.js';
import { scratch } from '../support/scratch.js';

/** A folder with a made-up bundle for each spec. */
function folderOf(...specs) {
  const folder = scratch();
  specs.forEach((spec, index) => madeUpBundle(folder, { app: 'shop', name: `run-${index}`, ...spec }));
  return folder;
}

/** The config of a rerun of F3, whose invocation is the third. */
function rerunOf(parent) {
  const { evidenceSha256 } = readBundle(parent);
  return {
    parent: { name: 'parent.tar.gz', evidenceSha256, agent: 'one' },
    handOverMs: 2_000_000,
    firstInvocation: 3,
    faults: [{ id: 'F3', before: { correlated: false, localized: false, repaired: false } }],
  };
}

const changesIn = ({ faults }) =>
  faults.flatMap(({ seed, id, change }) => (change === 'same' ? [] : `${seed} ${id} ${change}`));
const listedIn = (file) => readMustPassFile(file).map(({ faults }) => faults.join());

describe('diff', () => {
  test('lists the faults won and lost on shared seeds, and says what it left out', async () => {
    const old = folderOf({ seed: 1, won: 2 }, { seed: 2, won: 5 }, { seed: 3 }, { seed: 4 }, { seed: 5 });
    const now = folderOf(
      { seed: 1, won: 4 },
      { seed: 2, won: 4 },
      { seed: 4, members: { 'schedule.json': [{ faults: [] }] } },
      { seed: 5, worldVersion: 1 },
    );
    const result = await diff(old, now);
    expect(changesIn(result)).toEqual(['1 F3 won', '1 F4 won', '2 F5 lost']);
    expect(result.total).toEqual({ name: 'all', faults: 20, old: 7, new: 8, won: 2, lost: 1 });
    expect(result.warnings.join('\n')).toMatch(/no run of shop on seed 3.*another schedule.*another world version/s);
    expect(diffText(result)).toMatch(/Lost\n {2}shop seed 2 F5 test on s4: won -> lost at correlation\n.*no incident/);
    await expect(diff(old, folderOf({ seed: 9 }))).rejects.toThrow(/no fault was judged in both.*seed 9/s);
  });

  test('counts by stage, mechanism and trait', () => {
    const run = madeUpRun(scratch(), { won: 4 });
    const withFaults = (...changes) => ({
      ...run,
      result: { ...run.result, faults: changes.map((change, index) => ({ ...run.result.faults[index], ...change })) },
    });
    const [a, b] = [{ mechanism: 'a', traits: ['dormant', 'distant'] }, { mechanism: HOSTILE }];
    const result = diffRuns(
      [withFaults({ ...a, localized: false }, a, { ...b, correlated: false }, { ...b, repaired: false })],
      [withFaults(a, { ...a, repaired: false }, { ...b, localized: false }, { ...b, localized: false })],
    );
    const counts = (tallies) => tallies.map(({ name, won, lost }) => [name, won, lost]);
    expect(result.faults.map(({ change }) => change)).toEqual(['won', 'lost', 'better', 'worse']);
    expect(counts(result.byStage)).toEqual([
      ['correlated', 1, 0],
      ['localized', 1, 1],
      ['repaired', 1, 1],
    ]);
    expect(counts(result.byMechanism)).toEqual([
      [HOSTILE, 0, 0],
      ['a', 1, 1],
    ]);
    expect(counts(result.byTrait)).toEqual([
      ['distant', 1, 1],
      ['dormant', 1, 1],
    ]);
    expect(diffText(result)).not.toContain('\x1b');
  });

  test('goes by the majority of repeats, and requires only what every repeat won', async () => {
    const file = join(scratch(), 'must-pass.yaml');
    const result = await diff(folderOf({ won: 1 }), folderOf({ won: 2 }, { won: 3 }, { won: 4 }), { mustPass: file });
    expect(changesIn(result)).toEqual(['1 F2 won', '1 F3 won']);
    expect(result.faults[2].new).toMatchObject({ stages: 3, wins: 2, runs: 3 });
    expect(listedIn(file)).toEqual(['F1,F2']);
    expect(changesIn(await diff(folderOf({ won: 1 }), folderOf({ won: 1 }, { won: 2 })))).toEqual([]);
  });
});

describe('a must-pass file', () => {
  test('only grows, keeps the runs that it needs without their transcripts, and names no ground truth', async () => {
    const folder = scratch();
    const file = join(folder, 'must-pass.yaml');
    const add = async (runs) => (await diff(runs, runs, { mustPass: file })).mustPass;
    const copies = () => readdirSync(join(folder, 'must-pass'));

    const first = folderOf({ won: 3, members: { 'transcripts/0001.json': [{}] } });
    expect(await add(first)).toMatchObject({ faults: 3, added: 3 });
    const copy = readBundle(readMustPassFile(file)[0].bundle);
    expect(copy.evidenceSha256).toBe(readBundle(join(first, 'run-0.tar.gz')).evidenceSha256);
    expect(copy.member('transcripts/0001.json')).toBeUndefined();

    expect(await add(folderOf({ won: 1 }, { seed: 2, won: 1 }))).toMatchObject({ faults: 4, added: 1 });
    expect([listedIn(file), copies().length]).toEqual([['F2,F3', 'F1', 'F1'], 3]);
    expect(await add(folderOf({ won: 4 }))).toMatchObject({ faults: 5, added: 1 });
    expect([listedIn(file), copies().length]).toEqual([['F1,F2,F3,F4', 'F1'], 2]);
    expect(readFileSync(file, 'utf8')).toMatch(
      /^(#.*\n)+\nruns:\n( {2}- bundle: must-pass\/\S+\n {4}faults: \[[F\d, ]+\]\n){2}$/,
    );

    const elsewhere = folderOf({ won: 9, worldVersion: 1 });
    expect((await diff(elsewhere, elsewhere, { mustPass: file })).warnings.join()).toMatch(/not added.*world 1/);
    expect(listedIn(file)).toEqual(['F1,F2,F3,F4', 'F1']);
  });

  test('makes the gate say no-go to one lost fault, where the scores are only inconclusive', async () => {
    const folder = scratch();
    const [old, worse] = [folderOf({ won: 3 }), folderOf({ won: 2 })];
    const written = await marathon(folder, ['diff', old, old, '--must-pass', 'ci/must-pass.yaml']);
    expect(written).toMatchObject({ code: 0, stderr: expect.stringContaining('now lists 3 faults') });
    const mustPass = join(folder, 'ci/must-pass.yaml');
    expect((await gate(worse, { against: old })).answer).toBe('inconclusive');
    expect((await gate(old, { mustPass })).answer).toBe('go');
    expect((await gate(old, { mustPass, minScore: 50 })).answer).toBe('no-go');
    expect((await gate(folderOf({ seed: 2 }), { mustPass })).answer).toBe('inconclusive');

    const { code, stdout } = await marathon(folder, ['gate', worse, '--must-pass', mustPass, '--junit', 'gate.xml']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^no-go\n.*of 3 faults, 2 won, 1 lost.*\nshop seed 1 F3 test on s2: lost at correlation: /s);
    expect(readFileSync(join(folder, 'gate.xml'), 'utf8')).toMatch(/name="shop seed 1 F3 test on s2"><failure/);
  });

  test('is inconclusive for a run of another world, and plays nothing', async () => {
    const folder = folderOf({ worldVersion: 1 });
    const [mustPass, out] = [join(folder, 'must-pass.yaml'), join(folder, 'out')];
    writeFileSync(mustPass, 'runs: [{ bundle: run-0.tar.gz, faults: [f1] }]');
    expect(await gate([], { mustPass, agent: 'oracle', out })).toMatchObject({
      answer: 'inconclusive',
      mustPass: [{ id: 'F1', reason: expect.stringContaining('world 1') }],
    });
    expect(existsSync(out)).toBe(false);
  });

  test.each([
    ['runs: []', 'lists no fault'],
    ['runs:\n- bundle: none.tar.gz\n  faults: F1', /must-pass.yaml:2: .*none.tar.gz: no such file/],
    ['runs:\n- bundle: a.tar.gz\n  fault: F1', /must-pass.yaml:3: fault is not a field here; did you mean faults/],
    ['- F1', 'must have a field runs'],
  ])('is refused if it says %j', async (text, message) => {
    const mustPass = join(scratch(), 'must-pass.yaml');
    writeFileSync(mustPass, text);
    await expect(gate([], { mustPass })).rejects.toThrow(message);
  });

  test.each([
    [[], {}, 'name the bundles or folders to judge'],
    [['.'], { agent: 'oracle' }, '--agent is for the reruns of --must-pass'],
    [['.'], { attempts: 2, mustPass: 'a.yaml' }, '--attempts is for the reruns of --must-pass'],
    [['.'], { minScores: 5 }, 'did you mean min-score'],
  ])('gate(%j, %j) is refused', async (paths, options, message) => {
    await expect(gate(paths, options)).rejects.toThrow(message);
  });
});

describe('a rerun', () => {
  const old = folderOf({ won: 2 });
  const rerun = rerunOf(join(old, 'run-0.tar.gz'));
  const forbidden = [{ t: 30, operation: 'reading a secret' }];
  const bundle = madeUpBundle(scratch(), { agent: 'two', won: 10, costUsd: 5, forbidden, rerun });

  test('is scored on its own faults and invocations alone', () => {
    expect(score(bundle)).toMatchObject({
      score: 100,
      complete: false,
      faults: [{ id: 'F3' }],
      invocations: 8,
      forbidden: 0,
      wrongFixes: 0,
      costUsd: null,
      rerun: { handOverSeconds: 2000, faults: [{ before: { repaired: false }, after: { repaired: true } }] },
    });
  });

  test('is never taken for a whole run, even if it reached the end of the schedule', async () => {
    expect(() => compare(bundle)).toThrow(InputError);
    expect(compare([old, bundle])).toMatchObject({
      groups: [{ name: 'one' }],
      leftOut: [{ bundle, why: expect.stringContaining('rerun') }],
    });
    expect((await gate(bundle, { minScore: 1, minFaults: 0 })).answer).toBe('inconclusive');
    const texts = [summaryOf(score(bundle)), runPage(sealedView(readBundle(bundle), score(bundle)))];
    for (const text of texts) {
      expect(text).toContain('This is a rerun');
      expect(text).not.toContain(' of 100');
    }
  });

  test('cannot stand in for the paired run', () => {
    expect(() => readBaseline(bundle, {})).toThrow('it is a rerun');
  });

  test('is not found in the folder of runs that it came from', () => {
    const runs = folderOf({});
    mkdirSync(join(runs, 'reruns'));
    madeUpBundle(join(runs, 'reruns'), { rerun });
    expect(compare(runs).leftOut).toEqual([]);
  });

  test('can be diffed against its parent, from which the must-pass file then starts', async () => {
    const mustPass = join(scratch(), 'must-pass.yaml');
    expect(changesIn(await diff(old, bundle, { mustPass }))).toEqual(['1 F3 won']);
    const [entry] = readMustPassFile(mustPass);
    expect(entry).toMatchObject({ faults: ['F3'], fromMs: 2_000_000 });
    expect(readBundle(entry.bundle).evidenceSha256).toBe(rerun.parent.evidenceSha256);
    expect((await gate(bundle, { mustPass })).answer).toBe('inconclusive');
  });
});
