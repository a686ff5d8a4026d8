import { type App, serviceFolder } from '../apps/app.ts';
import { groupBy, obtain } from '../common/collections.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { ZONES } from '../venues/application.ts';
import type { Settings } from '../venues/runtime/settings.ts';
import { type Edit, editsBetween, type Tree } from './edits.ts';
import { filesOf, settingsOf } from './layout.ts';
import { type PatchFile, patched, patchFilesOf } from './patch-file.ts';

/** A change that a service's developers make: a feature, a cache, a refactor. It comes from a patch file. */
export interface Change {
  service: string;
  slug: string;
  /** The commit's subject and body. */
  message: string;
  /** The change of the same service that this one builds on. */
  requires: Change | undefined;
  /** The service's files on either side of the change. */
  before: Tree;
  after: Tree;
  edits: readonly Edit[];
  /** The settings that it adds to config.yaml. */
  settings: Settings;
  /** The settings among those that switch its new behaviour on. They start as false. */
  flags: readonly string[];
  /** The file of its tests. A tree has this file exactly while it has the change. */
  testPath: string;
}

const libraries = new WeakMap<App['files'], Map<string, Change[]>>();

/** The sound changes of a service. A change comes after the one that it requires. */
export function changesOf(app: App, service: string): readonly Change[] {
  const library = libraries.get(app.files) ?? libraryOf(app, patchFilesOf(app));
  libraries.set(app.files, library);
  return library.get(service) ?? [];
}

/** The sound changes in these files, by service. Throws an `InputError` that names the first bad file. */
export function libraryOf(app: App, files: readonly PatchFile[]): Map<string, Change[]> {
  const sound = files.filter(({ variant }) => variant === undefined);
  const loaded = new Map<PatchFile, Change>();
  const load = (file: PatchFile, dependents: readonly PatchFile[]): Change =>
    obtain(loaded, file, () => {
      const { Requires: slug } = file.trailers;
      if (slug === undefined) return changeIn(app, file, undefined);
      const siblings = sound.filter(({ service }) => service === file.service);
      const required = siblings.find((each) => each.slug === slug);
      const slugs = siblings.map((each) => each.slug);
      if (!required)
        throw new InputError(`${file.path}: it requires "${slug}", which is no change; ${suggest(slug, slugs)}`);
      if (dependents.includes(required)) throw new InputError(`${file.path}: it requires itself, by way of "${slug}"`);
      return changeIn(app, file, load(required, [...dependents, file]));
    });
  for (const file of sound) load(file, []);
  return groupBy(loaded.values(), ({ service }) => service);
}

function changeIn(app: App, file: PatchFile, requires: Change | undefined): Change {
  const { service, slug, message } = file;
  const before = requires?.after ?? filesOf(app, app.files, service);
  const after = patched(app, before, file);
  const testPath = `${serviceFolder(app, service)}${slug}.test.js`;
  if (Object.hasOwn(before, testPath) || !Object.hasOwn(after, testPath))
    throw new InputError(`${file.path}: it must bring its tests in a new file, ${testPath}`);
  const earlier = settingsOf(app, before, service, ZONES[0]);
  const added = Object.entries(settingsOf(app, after, service, ZONES[0])).filter(([key]) => !(key in earlier));
  const flags = added.flatMap(([key, value]) => (key.startsWith('features.') && value === false ? key : []));
  const edits = editsBetween(before, after);
  return {
    service,
    slug,
    message,
    requires,
    before,
    after,
    edits,
    settings: Object.fromEntries(added),
    flags,
    testPath,
  };
}

/** Throws an `InputError` if the service has no such change. */
export function changeNamed(app: App, service: string, slug: string): Change {
  const changes = changesOf(app, service);
  const slugs = changes.map((change) => change.slug);
  const found = changes[slugs.indexOf(slug)];
  if (!found) throw new InputError(`${service} has no change "${slug}"; ${suggest(slug, slugs)}`);
  return found;
}

/** Whether they are one change of the library, with or without a bug. */
export function isSame(one: Change, other: Change): boolean {
  return one.testPath === other.testPath;
}

export function isIn(tree: Tree, { testPath }: Change): boolean {
  return Object.hasOwn(tree, testPath);
}

/** The changes that this one builds on, earliest first. */
export function requirementsOf({ requires }: Change): Change[] {
  return requires ? [...requirementsOf(requires), requires] : [];
}

/** Every setting that some change of the service adds. */
export function addedSettingsOf(app: App, service: string): Settings {
  return Object.fromEntries(changesOf(app, service).flatMap(({ settings }) => Object.entries(settings)));
}
