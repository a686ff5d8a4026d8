import { obtain, unique } from '../common/collections.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import type { App, BuiltInApp } from './app.ts';
import * as builtIn from './built-in.ts';
import { appFromFolder, type FolderContents, folderOf } from './folder.ts';

export const BUILT_IN_APPS: ReadonlyMap<string, BuiltInApp> = new Map(Object.entries(builtIn));
const loaded = new Map<string, App>();

/** Lists and seeded samples of `--app all` depend on this order. Any other application follows by name. */
const LISTED_FIRST: readonly (keyof typeof builtIn)[] = ['shop', 'stream', 'rail'];

export const APP_NAMES: readonly string[] = unique([...LISTED_FIRST, ...BUILT_IN_APPS.keys()]);

export function loadApp(name: string): App {
  const load = BUILT_IN_APPS.get(name)?.load;
  if (!load) throw new InputError(`there is no application "${name}"; ${suggest(name, APP_NAMES)}`);
  return obtain(loaded, name, load);
}

/** An application as plain data, for a thread: a built-in one's name, or the contents of a user's folder. */
export type AppRef = string | FolderContents;

export function refOf(app: App): AppRef {
  return folderOf(app) ?? app.name;
}

export function appOf(ref: AppRef): App {
  return typeof ref === 'string' ? loadApp(ref) : appFromFolder(ref);
}
