import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { parse } from 'yaml';
import { PRODUCT_ROOT } from '../common/product.ts';
import type { Service } from '../venues/application.ts';
import { STORES } from '../venues/application.ts';
import { platformSettings, type Settings } from '../venues/runtime/settings.ts';
import { type App, serviceFolder } from './app.ts';

const APPS_FOLDER = join(PRODUCT_ROOT, 'apps');

/** An application's services and the shared library, by path from apps/. Line ends are LF however it was checked out. */
export function readRepository(name: string): App['files'] {
  const paths = ['lib', `${name}/services`].flatMap((folder) =>
    readdirSync(join(APPS_FOLDER, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /\.(js|ts|yaml)$/.test(entry.name))
      .map((entry) => relative(APPS_FOLDER, join(entry.parentPath, entry.name)).replaceAll(sep, '/')),
  );
  return Object.fromEntries(
    paths.sort().map((path) => [path, readFileSync(join(APPS_FOLDER, path), 'utf8').replaceAll('\r\n', '\n')]),
  );
}

export function loadPathOf(name: string): string {
  return join(APPS_FOLDER, name, 'load.json');
}

/** An application that has not been measured has none. */
export function readLoad(name: string): NonNullable<App['load']> {
  return existsSync(loadPathOf(name)) ? JSON.parse(readFileSync(loadPathOf(name), 'utf8')) : {};
}

/** The services, each with the upstreams and stores that its config.yaml names. */
export function servicesOf(
  app: Pick<App, 'name' | 'servicesFolder' | 'files'>,
  plannedRps: Record<string, number>,
): Service[] {
  return Object.entries(plannedRps).map(([name, rps]) => {
    const config = parse(app.files[`${serviceFolder(app, name)}config.yaml`] ?? '') as Settings;
    const { upstreams, stores } = platformSettings(config);
    return { name, calls: [...upstreams.keys()], stores: STORES.filter((store) => stores.has(store)), plannedRps: rps };
  });
}
