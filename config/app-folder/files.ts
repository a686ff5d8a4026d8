import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type FolderSource, SERVICES_FOLDER } from '../../apps/folder.ts';
import { DATA_MODULE, JOURNEYS_MODULE } from '../../apps/folder-modules.ts';
import { InputError } from '../../common/errors.ts';
import { ZONES } from '../../venues/application.ts';
import { readText } from '../text-file.ts';

/** Reads the text files of an application's folder. */

export const MANIFEST = 'application.yaml';

/** The files that belong to the application, by the folder that they are in. Any other file is left alone. */
const KEPT: Readonly<Record<string, RegExp>> = {
  services: /\.(js|d\.ts|yaml)$/,
  lib: /\.(js|d\.ts)$/,
  journeys: /\.js$/,
  changes: /\.patch$/,
};
export const PARTS: readonly string[] = [MANIFEST, DATA_MODULE, ...Object.keys(KEPT)];

const MAX_FILES = 2000;
const MAX_DEPTH = 5;
const MAX_KIB = 2048;
/** A cluster gets the services twice over in one ConfigMap, which holds 1 MiB at most. */
const MAX_SERVICES_KIB = 350;
/** A certificate's name, a host's aliases and a setting's key all rely on this form. */
const SERVICE_NAME = /^[a-z]{1,30}$/;
/** The stores, the harness's own pods, and a name that every JavaScript object has. */
const TAKEN_NAMES = ['db', 'cache', 'queue', 'control', 'reference', 'constructor'];

/** By path from the folder, in order. Line ends are LF however they were saved. */
export function readFiles(folder: string): FolderSource['files'] {
  for (const path of [DATA_MODULE, JOURNEYS_MODULE]) requireFile(folder, path, 'every application has one');
  const paths = [DATA_MODULE];
  for (const [part, kept] of Object.entries(KEPT)) collect(folder, part, kept, paths);
  const files = new Map<string, string>();
  const kib = { all: 0, services: 0 };
  for (const path of paths) {
    const text = readText(join(folder, path)).replace(/\r\n?/g, '\n');
    files.set(path, text === '' || text.endsWith('\n') ? text : `${text}\n`);
    kib.all += Buffer.byteLength(text) / 1024;
    if (path.startsWith(SERVICES_FOLDER)) kib.services += Buffer.byteLength(text) / 1024;
    if (kib.services > MAX_SERVICES_KIB) throw tooLarge(join(folder, 'services'), `${MAX_SERVICES_KIB} KiB`);
    if (kib.all > MAX_KIB) throw tooLarge(folder, `${MAX_KIB} KiB`);
  }
  for (const service of serviceFolders(folder, paths)) {
    for (const zone of ZONES) {
      const path = `${SERVICES_FOLDER}${service}/config.${zone}.yaml`;
      if (!files.has(path)) files.set(path, `# Settings here replace those of config.yaml in ${zone}.\n`);
    }
  }
  return Object.fromEntries([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Throws if a file that was named as an app.yaml is the manifest of an application's folder. */
export function refuseManifest(path: string): void {
  if (basename(path) === MANIFEST && existsSync(join(dirname(path), JOURNEYS_MODULE)))
    throw new InputError(`${path} is part of an application's folder; write --app ${dirname(path)}`);
}

function collect(folder: string, inner: string, kept: RegExp, paths: string[]): void {
  if (!statSync(join(folder, inner), { throwIfNoEntry: false })?.isDirectory()) return;
  if (inner.split('/').length > MAX_DEPTH)
    throw new InputError(`${join(folder, inner)}: is over ${MAX_DEPTH} folders deep`);
  for (const entry of readdirSync(join(folder, inner), { withFileTypes: true })) {
    const path = `${inner}/${entry.name}`;
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isSymbolicLink()) throw new InputError(`${join(folder, path)}: is a link; put a copy in its place`);
    if (entry.isDirectory()) collect(folder, path, kept, paths);
    else if (entry.isFile() && kept.test(entry.name)) paths.push(path);
    if (paths.length > MAX_FILES) throw tooLarge(folder, `${MAX_FILES} files`);
  }
}

function serviceFolders(folder: string, paths: readonly string[]): Set<string> {
  const services = new Set(paths.flatMap((path) => /^services\/([^/]+)\//.exec(path)?.[1] ?? []));
  if (services.size === 0)
    throw new InputError(`${join(folder, 'services')}: has no service; each is a folder with index.js and config.yaml`);
  for (const service of services) {
    const place = join(folder, SERVICES_FOLDER, service);
    if (!SERVICE_NAME.test(service))
      throw new InputError(`${place}: a service's name has only the letters a to z, and at most 30; rename the folder`);
    if (TAKEN_NAMES.includes(service))
      throw new InputError(`${place}: the platform uses the name ${service}; rename the folder`);
    for (const file of ['index.js', 'config.yaml']) requireFile(place, file, 'every service has one');
  }
  return services;
}

function requireFile(folder: string, path: string, why: string): void {
  if (!existsSync(join(folder, path))) throw new InputError(`${join(folder, path)}: no such file; ${why}`);
}

function tooLarge(place: string, limit: string): InputError {
  return new InputError(`${place}: has over ${limit}, which is too large for an application`);
}
