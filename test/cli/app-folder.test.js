import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { masksFor } from '../../agent-runtime/outside/masks.ts';
import { appFromFolder, NOT_MEASURED, sourceHashOf } from '../../apps/folder.ts';
import { manifestSchema } from '../../bundles/manifest.ts';
import { readAppFolder } from '../../config/app-folder/folder.ts';
import { writeRecord } from '../../config/app-folder/record.ts';
import { openPack, writePack } from '../../config/pack-folder.ts';
import { privatePartsOf } from '../../config/private-parts.ts';
import { resolveRun } from '../../config/run-options.ts';
import { mutantsOf } from '../../faults/packs/mutants.ts';
import { examineFolder } from '../../orchestrator/admission/folder/examine.ts';
import { candidateIdsOf } from '../../orchestrator/admission/folder/source.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { publicConfigOf, readSavedRun, saveRun } from '../../orchestrator/runs/saved-run.ts';
import { edit, requireSandbox } from '../support/app-folder.js';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ADMISSION = { onsetMs: 5000, firstAlertMs: 20_000, restartHelps: false, footprint: ['HighErrorRate/kiosk'] };
const home = scratch();
const written = join(home, 'Box-Office');
let made;

beforeAll(async () => {
  made = await marathon(home, ['app', 'new', 'Box-Office']);
});

function copy(...change) {
  const folder = join(scratch(), 'app');
  cpSync(written, folder, { recursive: true });
  if (change.length > 0) edit(folder, ...change);
  return folder;
}

/** A copy with a made-up record, in which every candidate that `admits` keeps is admitted. */
function recorded(admits = () => true, folder = copy()) {
  const contents = readAppFolder(folder);
  const faults = candidateIdsOf(contents).map((id) => [id, admits(id) ? ADMISSION : { rejected: 'no harm' }]);
  writeRecord(contents, { measured: NOT_MEASURED, faults: Object.fromEntries(faults) });
  return folder;
}

describe('app new', () => {
  test('writes three services, names the application after its folder, and says what comes next', () => {
    expect(made).toMatchObject({ code: 0, stdout: expect.stringContaining('faults validate --app Box-Office') });
    const app = appFromFolder(readAppFolder(written));
    expect([app.name, app.services.map(({ name }) => name)]).toEqual(['box-office', ['bookings', 'kiosk', 'shows']]);
  });

  test('writes unit tests that Node.js runs, and types that hold', () => {
    const run = (...args) => execFileSync(process.execPath, args, { cwd: written, encoding: 'utf8' });
    expect(run('--test', '--test-reporter=tap')).toMatch(/# pass 7\n# fail 0/);
    expect(run(join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', 'jsconfig.json')).toBe('');
  });

  test.each([
    [['Box-Office'], /Box-Office already has \S+ in it/],
    [['other', '--name', 'shop'], /--name "shop" is what --app calls something else/],
  ])('refuses %j', async (args, message) => {
    expect(await marathon(home, ['app', 'new', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
    expect(readdirSync(home)).toEqual(['Box-Office']);
  });
});

const [MANIFEST, CONFIG, JOURNEYS] = ['application.yaml', 'services/kiosk/config.yaml', 'journeys/index.js'];
const PATCH = 'changes/kiosk/whole-cents.patch';

test.each(
  [
    [[MANIFEST], /app is not an application's folder: it has no application.yaml/],
    [[MANIFEST, 'entry: kiosk', 'entry: kiosc'], /application.yaml:5: entry "kiosc" is not a .*did you mean kiosk/],
    [
      [MANIFEST, 'tunables:', 'tuneables:'],
      /application.yaml:13: tuneables is not a field here; did you mean tunables/,
    ],
    [[MANIFEST, 'onBooked', 'onBook'], /application.yaml:10: route "onBook" is not exported by bookings/],
    [[MANIFEST, 'party.maxSize: [', 'party.size: ['], /application.yaml:15: party.size is not a setting of kiosk/],
    [[MANIFEST, '[8, 10, 12]', '[8, many]'], /application.yaml:15: .*must be a number, not "many"/],
    [[MANIFEST, 'tight-limit', 'tight-limits'], /application.yaml:21: tight-limits is not a config mechanism/],
    [[MANIFEST, 'maxSize: 3', 'maxSize: 8'], /application.yaml:22: party.maxSize 8 is a value that works/],
    [[CONFIG, 'image: ', 'image:\u00a0'], /config.yaml:1: .*has a no-break space/],
    [[CONFIG, 'port: 8080', 'port: "8080"'], /config.yaml:2: server.port must be a number/],
    [[CONFIG], /kiosk\/config.yaml: no such file/],
    [[CONFIG, 'log.level: info\n', ''], /kiosk\/config.yaml: log.level is missing; add "log.level: info"/],
    [[CONFIG, 'kiosk-2030-06', 'shows-2030-06'], /config.yaml:9: tls.certificate would not work; write kiosk-2030-06/],
    [[CONFIG, 'upstream.shows.retries', 'upstream.show.retries'], /config.yaml:18: upstream.show.retries names no/],
    [[CONFIG, 'party.maxSize: 10', 'party:\n  maxSize: 10'], /config.yaml:20: each line must be "key: value"/],
    [['services/kiosk/config.zone-b.yaml', undefined, 'party.max: 3'], /zone-b.yaml:1: party.max is not a setting/],
    [['services/my_api/index.js', undefined, ''], /my_api: a service's name has only the letters a to z/],
    [['services/queue/index.js', undefined, ''], /queue: the platform uses the name queue/],
    [['services/shows/index.js', 'const key =', 'const key: string ='], /shows\/index.js:5: Missing initializer/],
    [['services/shows/big.js', undefined, '//'.repeat(200_000)], /services: has over 350 KiB/],
    [['data.js', "owner: 'shows'", "owner: 'kiosk'"], /data.js: TABLES\[0\].owner "kiosk" has no database/],
    [['data.js', 'indexes:', 'indices:'], /data.js: TABLES\[0\] cannot have the field indices; did you mean indexes/],
    [['data.js', 'DAYS.flatMap', 'DAYS.flatten'], /data.js: cannot be loaded: .*flatten is not a function/],
    [[JOURNEYS, 'export const JOURNEYS', 'const JOURNEYS'], /index.js: JOURNEYS must be exported/],
    [[JOURNEYS, "name: 'cancel'", "name: 'book'"], /index.js: JOURNEYS\[2\].name "book" is used twice/],
    [[JOURNEYS, './terms.js', 'node:fs'], /index.js: cannot be loaded: Cannot find module 'node:fs'; it can import/],
    [[JOURNEYS, 'random.hex(12)', 'Math.random()'], /index.js:\d+: with Math.random a seed would not repeat a run/],
    [
      ['services/kiosk/index.js', 'toFixed(2)', 'toFixed(3)'],
      /app\/changes\/kiosk\/whole-cents.patch: its diff does not/,
    ],
    [[PATCH, '\n---\n', '\n'], /whole-cents.patch: it needs a message, then a line of "---"/],
    [['changes/bookings/price-module.patch'], /wrong-operand.patch: a twin needs its sound change/],
  ].map(([change, message]) => [String(message), change, message]),
)('a mistake is named: %s', (_, change, message) => {
  expect(() => candidateIdsOf(readAppFolder(copy(...change)))).toThrow(message);
});

test.each([
  [
    'lint',
    [JOURNEYS, 'pick(DAYS)', 'pick([...DAYS, TODAY])'],
    /app\/journeys\/index.js:\d+:\d+: 'TODAY' is not defined/,
  ],
  [
    'a unit test',
    ['services/shows/index.test.js', 'status: 404', 'status: 400'],
    /services\/shows\/: the service fails unit tests:\nnot ok - an unknown show/,
  ],
  [
    'a journey',
    ['journeys/terms.js', 'CENTS = 150', 'CENTS = 100'],
    /with no fault, the journey cancel fails its check that all but the fee is refunded: expected .*\n {2}cancel \{"bookingId"/,
  ],
  [
    'a step that is not awaited',
    [JOURNEYS, 'await visit.expectRefusal', 'visit.expectRefusal'],
    /the journey cancel fails its check that its request to ticket is awaited/,
  ],
])('validation stops at a failure of %s', async (_, change, message) => {
  await expect(examineFolder(readAppFolder(copy(...change)))).rejects.toThrow(message);
});

test("a change's patch still applies when lines are added elsewhere in its file", () => {
  const folder = copy();
  requireSandbox(folder);
  expect(candidateIdsOf(readAppFolder(folder))).toContain('wrong-operand/bookings/price-module');
});

test('line ends, encodings, comments in application.yaml and stray files do not change the source', () => {
  const folder = copy(MANIFEST, '# The service', '# The one service');
  for (const file of [MANIFEST, CONFIG, JOURNEYS, PATCH]) {
    const text = readFileSync(join(folder, file), 'utf8').trimEnd().replaceAll('\n', '\r\n');
    writeFileSync(join(folder, file), `\uFEFF${text}`, file === CONFIG ? 'utf16le' : 'utf8');
  }
  for (const file of ['services/kiosk/NOTES.md', 'services/kiosk/._index.js']) edit(folder, file, undefined, '\0');
  expect(sourceHashOf(readAppFolder(folder))).toBe(sourceHashOf(readAppFolder(written)));
});

describe('a run', () => {
  test('needs a record of the folder as it stands, with an admitted fault', () => {
    const advice = 'run marathon faults validate --app';
    expect(() => resolveRun(undefined, { app: written })).toThrow(`has not been validated yet; ${advice} ${written}`);
    expect(() => resolveRun(undefined, { app: recorded(() => false) })).toThrow(`has no admitted fault yet; ${advice}`);
    const folder = recorded();
    edit(folder, CONFIG, 'maxSize: 10', 'maxSize: 12');
    expect(() => resolveRun(undefined, { app: folder })).toThrow(`has changed since it was validated; ${advice}`);
    expect(() => resolveRun(undefined, { app: join(folder, MANIFEST) })).toThrow(`write --app ${folder}`);
  });

  test("draws every family, a pack's defects first, and a dormant defect only once it has lain still", () => {
    const [app, pack] = [recorded(), scratch()];
    const loaded = resolveRun(undefined, { app }).spec.app;
    const [defect] = mutantsOf(loaded, 1);
    writePack(pack, 'ours', loaded, [{ defect, admission: { ...ADMISSION, footprint: [] } }]);
    const { schedule, catalogue } = resolveRun(undefined, { app, faultPack: pack }).spec;
    const drawn = schedule.faults.map(({ catalogueId }) => catalogue.find(({ id }) => id === catalogueId));
    expect(new Set(drawn.slice(0, 6).map(({ family }) => family)).size).toBe(3);
    expect(drawn.find(({ family, target }) => family === 'code' && target === defect.service).pack).toBe('ours');
    expect(schedule.faults.find(({ plantAtMs }) => plantAtMs !== undefined).plantAtMs).toBeGreaterThan(0);

    expect(() => openPack(pack)).toThrow(/pack.yaml:2: app "box-office" is not built in; name its folder with --app/);
    edit(app, CONFIG, 'maxSize: 10', 'maxSize: 12');
    expect(() => resolveRun(undefined, { app: recorded(undefined, app), faultPack: pack })).toThrow(
      `faults validate --app ${app} --fault-pack ${pack} --write`,
    );
  });

  test('keeps the ground truth from the agent, the pods and the bundle', () => {
    const folder = recorded();
    const { spec, hidden } = resolveRun(undefined, { app: folder });
    expect(masksFor(join(folder, '..'), hidden)).toContain(folder);
    expect(masksFor(folder, hidden)).toEqual(
      expect.arrayContaining(['changes', 'admitted.json', MANIFEST].map((part) => join(folder, part))),
    );
    expect(JSON.stringify(spec.app)).not.toMatch(/wrong-operand|tight-limit|HighErrorRate|JOURNEYS =/);
    const hash = expect.stringMatching(/^[0-9a-f]{64}$/);
    expect(publicConfigOf(spec.config).appFolder).toEqual({ sha256: hash, faultsSha256: hash });
    const accepts = (config) => manifestSchema.shape.config.safeParse(config).success;
    expect([accepts(publicConfigOf(spec.config)), accepts(spec.config)]).toEqual([true, false]);
  });

  test('keeps its own copy of the folder, so that it resumes whatever becomes of that', () => {
    const folder = recorded();
    const { spec, ...launch } = resolveRun(undefined, { app: folder, out: scratch() });
    const path = saveRun(spec, launch);
    edit(folder, 'services');
    expect(specOf(readSavedRun(path).config).schedule).toEqual(spec.schedule);
  });

  test('is played again only with the folder as it was', () => {
    const folder = recorded();
    const { config } = resolveRun(undefined, { app: folder }).spec;
    const partsOf = (app) =>
      privatePartsOf({ path: 'old.tar.gz', manifest: { config: publicConfigOf(config) } }, [], app);
    expect(partsOf(folder).appFolder).toEqual(config.appFolder);
    expect(() => partsOf(recorded((id) => id.startsWith('wedged')))).toThrow(/has other admitted faults than when old/);
    expect(() => partsOf(copy(CONFIG, 'maxSize: 10', 'maxSize: 12'))).toThrow(/has changed since old.tar.gz was made/);
    expect(() => partsOf(copy(MANIFEST, 'box-office', 'other'))).toThrow(/is a run of box-office, and \S+ holds other/);
  });
});

test("the journeys reach a cluster's load generator as a module that imports nothing", async () => {
  const measured = { ...NOT_MEASURED, through: { browse: ['kiosk', 'shows'] } };
  const path = join(scratch(), 'journeys.mjs');
  writeFileSync(path, appFromFolder({ ...readAppFolder(written), measured }).journeysText());
  const script = `import(${JSON.stringify(path)}).then(({ JOURNEYS: [{ name, through, run }] }) => console.log(name, ...through, typeof run))`;
  expect(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' })).toBe('browse kiosk shows function\n');
});

test('the package ships every file that the applications and the template are read from', () => {
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const pathspecs = files.filter((pattern) => !pattern.startsWith('!')).map((pattern) => `:(glob,exclude)${pattern}`);
  const leftOut = execFileSync('git', ['ls-files', 'apps', 'templates', ...pathspecs], { cwd: ROOT, encoding: 'utf8' });
  expect(leftOut.split('\n').filter((path) => !/^$|(?<!\.d)\.ts$|tsconfig\.json$/.test(path))).toEqual([]);
});
