import { parseDocument } from 'yaml';
import { type App, serviceFolder } from '../apps/app.ts';
import { boundedCache, boundedPairCache } from '../common/collections.ts';
import { ZONES, type Zone } from '../venues/application.ts';
import type { Settings, SettingValue } from '../venues/runtime/settings.ts';
import { type Edit, settingIn, type Tree } from './edits.ts';

/** Where a service's code, tests and config are in the repository, and how its settings are read and written. */

const parsed = boundedCache<Settings>(500);
const merged = boundedPairCache<Settings>(300, 8);

/** A config file is not flat `key: value` lines of YAML. */
export class ConfigError extends Error {}

export function configPath(app: App, service: string, zone?: Zone): string {
  return `${serviceFolder(app, service)}config${zone ? `.${zone}` : ''}.yaml`;
}

export function entryPath(app: App, service: string): string {
  return `${serviceFolder(app, service)}index.js`;
}

export function isTest(path: string): boolean {
  return path.endsWith('.test.js');
}

/** Whether pods run the file. */
export function isCode(path: string): boolean {
  return path.endsWith('.js') && !isTest(path);
}

export function filesIn(tree: Tree, keep: (path: string) => boolean): Tree {
  return Object.fromEntries(
    Object.keys(tree)
      .filter((path) => keep(path))
      .sort()
      .map((path) => [path, tree[path] as string]),
  );
}

export function filesOf(app: App, tree: Tree, service: string): Tree {
  const folder = serviceFolder(app, service);
  return filesIn(tree, (path) => path.startsWith(folder));
}

/** The JavaScript that a service's pods run. */
export function codeOf(app: App, tree: Tree, service: string): Tree {
  return filesIn(filesOf(app, tree, service), isCode);
}

export function settingsOf(app: App, tree: Tree, service: string, zone: Zone): Settings {
  const [main, ofZone] = [configPath(app, service), configPath(app, service, zone)];
  const textOf = (path: string): string => tree[path] ?? '';
  const read = (path: string): Settings => parsed(textOf(path), () => parseConfig(path, textOf(path)));
  return merged(textOf(main), textOf(ofZone), () => ({ ...read(main), ...read(ofZone) }));
}

/** The edits that set a value in one zone. With no zone they set it for both, and remove each zone's override. */
export function settingEdits(
  app: App,
  tree: Tree,
  service: string,
  key: string,
  value: SettingValue,
  zone?: Zone,
): Edit[] {
  const overridden = zone
    ? []
    : ZONES.map((each) => configPath(app, service, each)).filter(
        (path) => settingIn(tree[path] ?? '', key) !== undefined,
      );
  return [
    { kind: 'setting', path: configPath(app, service, zone), key, value },
    ...overridden.map((path): Edit => ({ kind: 'setting', path, key, value: undefined })),
  ];
}

export function parseConfig(path: string, text: string): Settings {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new ConfigError(`${path}: ${error.message.split('\n')[0]}`);
  const odd = text.split('\n').findIndex((line) => !/^(\s*(#.*)?|[\w./-]+: +[^\s&*[{|>].*)$/.test(line));
  if (odd !== -1) throw new ConfigError(`${path}:${odd + 1}: each line must be "key: value"`);
  return (document.toJS() ?? {}) as Settings;
}
