import { join } from 'node:path';
import { type App, serviceFolder } from '../../../apps/app.ts';
import { appFromFolder, type FolderContents, type Measured } from '../../../apps/folder.ts';
import { isJourneyCode } from '../../../apps/folder-modules.ts';
import { applyEdits, type Tree } from '../../../changes/edits.ts';
import { Gates } from '../../../changes/gates.ts';
import { codeOf, entryPath, settingEdits, settingsOf } from '../../../changes/layout.ts';
import { changesOf } from '../../../changes/library.ts';
import { lintFile } from '../../../changes/lint.ts';
import { round, unique } from '../../../common/collections.ts';
import { SECOND } from '../../../common/duration.ts';
import { InputError, messageOf } from '../../../common/errors.ts';
import { MANIFEST } from '../../../config/app-folder/files.ts';
import { ZONES } from '../../../venues/application.ts';
import { ownEngine } from '../../../venues/runtime/own-engine.ts';
import { treeWith } from '../embedded/bare-venue.ts';
import { loadOf, MEASURED_MS, measureCalls } from '../embedded/load.ts';
import { HEALTHY_FOR_MS, probeJourneys, requireHealthy, requireRefusals, Unhealthy } from './health.ts';

/** How long the users try each change, and each value of a tunable setting. */
const TRIED_FOR_MS = 20 * SECOND;
const IDLE_HOST = { perform: () => undefined, log: () => undefined, finish: () => undefined, failed: () => undefined };

/**
 * Checks that an application's folder is fit to have faults, and measures its load. Whatever the harness will take to be
 * harmless must be so. It throws an `InputError` that names the file and the cause.
 */
export async function examineFolder(folder: FolderContents): Promise<Measured> {
  const unmeasured = appFromFolder(folder);
  const at = (path: string): string => join(folder.path, path);
  for (const [path, text] of Object.entries(folder.source.files)) {
    const problems = isJourneyCode(path) ? await lintFile(path, text) : [];
    if (problems.length > 0) throw new InputError(problems.map((line) => `${at('.')}/${line}`).join('\n'));
  }
  const gates = new Gates(unmeasured);
  for (const { name } of unmeasured.services)
    await blaming(`${at(serviceFolder(unmeasured, name))}:`, () =>
      requireBuild(unmeasured, gates, unmeasured.files, name),
    );

  const measured = await blaming(`${folder.path}: with no fault,`, async () => {
    // The users' failures are told in more detail than a probe's, so they come first.
    await requireHealthy(unmeasured, TRIED_FOR_MS);
    const result = await measure(unmeasured);
    await requireHealthy(appFromFolder({ ...folder, measured: result }), HEALTHY_FOR_MS);
    return result;
  });
  const app = appFromFolder({ ...folder, measured });
  await blaming(`${at(MANIFEST)}:`, () => requireRefusals(app));

  for (const change of app.services.flatMap(({ name }) => changesOf(app, name))) {
    const flagsOff = change.flags.length > 0 ? [treeWith(app, { ...change, flags: [] })] : [];
    await blaming(`${at(`changes/${change.service}/${change.slug}.patch`)}: with this change,`, async () => {
      for (const tree of [...flagsOff, treeWith(app, change)]) {
        await requireBuild(app, gates, tree, change.service);
        await requireHealthy(app, TRIED_FOR_MS, tree);
      }
    });
  }
  for (const [service, byKey] of Object.entries(app.tunables)) {
    const knownGood = settingsOf(app, app.files, service, ZONES[0]);
    for (const [key, values] of Object.entries(byKey)) {
      for (const value of values.filter((each) => each !== knownGood[key])) {
        const { tree } = applyEdits(app.files, settingEdits(app, app.files, service, key, value));
        await blaming(`${at(MANIFEST)}: with the tunable ${key} of ${service} at ${value},`, () =>
          requireHealthy(app, TRIED_FOR_MS, tree),
        );
      }
    }
  }
  return measured;
}

async function blaming<T>(prefix: string, check: () => Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    throw error instanceof Unhealthy ? new InputError(`${prefix} ${error.message}`) : error;
  }
}

/** Throws unless the service passes the pipeline's gates, and its code loads. */
async function requireBuild(app: App, gates: Gates, tree: Tree, service: string): Promise<void> {
  const engine = ownEngine(app);
  const failure = await gates.check(tree, service, engine);
  if (failure) {
    const lines = failure.output.split('\n').filter((line) => !line.startsWith('ok - '));
    throw new Unhealthy(`the service fails ${failure.gate}:\n${lines.join('\n')}`);
  }
  const options = { entry: entryPath(app, service), settings: settingsOf(app, tree, service, ZONES[0]), nowMs: 0 };
  await engine.serve(codeOf(app, tree, service), options, IDLE_HOST).catch((error: unknown) => {
    const hint = /Cannot find module/.test(messageOf(error)) ? '; a service can import only its own files' : '';
    throw new Unhealthy(`index.js cannot be loaded: ${messageOf(error)}${hint}`);
  });
}

async function measure(app: App): Promise<Measured> {
  const reached = await probeJourneys(app);
  const calls = [...(await measureCalls(app))];
  const withStores = (names: ReadonlySet<string>): string[] =>
    unique(app.services.flatMap(({ name, stores }) => (names.has(name) ? [name, ...stores] : [])));
  return {
    plannedRps: Object.fromEntries(
      calls.map(([service, { length }]) => [service, round((length * SECOND) / MEASURED_MS / ZONES.length, 2)]),
    ),
    load: Object.fromEntries(calls.map(([service, seen]) => [service, loadOf(seen)])),
    through: Object.fromEntries([...reached].map(([journey, services]) => [journey, withStores(services)])),
  };
}
