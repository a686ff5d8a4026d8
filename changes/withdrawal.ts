import type { App } from '../apps/app.ts';
import { unique } from '../common/collections.ts';
import { ZONES } from '../venues/application.ts';
import { applyEdits, type Edit, editBetween, settingIn, type Tree } from './edits.ts';
import type { Commit, History, Proposal } from './history.ts';
import { configPath, filesOf, settingsOf } from './layout.ts';
import { addedSettingsOf, type Change, changesOf, isIn, isSame, requirementsOf } from './library.ts';

/** Takes changes of the library out of the repository, so that they can be shipped again. */

export function changesIn(app: App, tree: Tree, service: string): Change[] {
  return changesOf(app, service).filter((change) => isIn(tree, change));
}

/** Those of the changes that are in the tree, with every change there that builds on one of them. */
export function withDependents(app: App, tree: Tree, service: string, changes: readonly Change[]): Change[] {
  return changesIn(app, tree, service).filter((present) =>
    [present, ...requirementsOf(present)].some((each) => changes.some((change) => isSame(each, change))),
  );
}

/** The commits that brought these changes and that have since altered their settings, newest first. */
export function commitsOf(app: App, history: History, changes: readonly Change[]): Commit[] {
  const pending = new Set(changes);
  const altered = ({ service, settings }: Change, key: string): boolean =>
    key in settings && ZONES.some((zone) => settingsOf(app, history.head, service, zone)[key] !== settings[key]);
  const services = new Set(changes.map(({ service }) => service));
  const found: Commit[] = [];
  for (const commit of history.newestFirst()) {
    if (pending.size === 0) break;
    if (!services.has(commit.service)) continue;
    const own = [...pending].filter(({ service }) => service === commit.service);
    const brought = own.find(({ testPath }) => commit.paths.includes(testPath));
    const altersSettings =
      commit.reverts === undefined &&
      !history.isReverted(commit) &&
      commit.inverse.every((edit) => edit.kind === 'setting' && own.some((change) => altered(change, edit.key)));
    if (brought) pending.delete(brought);
    if (brought || altersSettings) found.push(commit);
  }
  return found;
}

export function restoringCommit(service: string, author: string, edits: readonly Edit[]): Proposal {
  return { author, message: `${service}: restore the last good version`, edits, trusted: true };
}

/** The edits that give a service its known-good code and tests, whatever has changed. Its known-good settings keep their values. */
export function restoringEdits(app: App, tree: Tree, service: string): Edit[] {
  const [now, knownGood] = [filesOf(app, tree, service), filesOf(app, app.files, service)];
  const [main, added] = [configPath(app, service), Object.keys(addedSettingsOf(app, service))];
  const keptValues = Object.keys(settingsOf(app, knownGood, service, ZONES[0])).flatMap((key): Edit[] => {
    const value = settingIn(now[main] ?? '', key);
    return value === settingIn(knownGood[main] ?? '', key) ? [] : [{ kind: 'setting', path: main, key, value }];
  });
  const overrides = ZONES.map((zone) => configPath(app, service, zone)).flatMap((path): Edit[] => [
    { kind: 'file', path, content: now[path] },
    ...added
      .filter((key) => settingIn(now[path] ?? '', key) !== undefined)
      .map((key): Edit => ({ kind: 'setting', path, key, value: undefined })),
  ]);
  const wanted = applyEdits(knownGood, [...keptValues, ...overrides]).tree;
  return unique([...Object.keys(now), ...Object.keys(wanted)])
    .filter((path) => now[path] !== wanted[path])
    .map((path) => editBetween(path, now[path], wanted[path]));
}
