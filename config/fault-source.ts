import type { z } from 'zod';
import type { App } from '../apps/app.ts';
import { APP_NAMES } from '../apps/index.ts';
import { InputError } from '../common/errors.ts';
import { appChoice, openApp } from './app-source.ts';
import { text } from './fields.ts';
import { openPack, type PackFolder } from './pack-folder.ts';
import { DEFAULT_CONFIG } from './run-config.ts';

/** The flags that choose the application or the pack for a `faults` command. */
export const sourceFields = {
  app: appChoice('all').optional(),
  faultpack: text('a folder', 4096).optional(),
};

export function appNamesOf(app = DEFAULT_CONFIG.app): readonly string[] {
  return app === 'all' ? APP_NAMES : [app];
}

export function sourceOf({ app, faultpack }: z.infer<z.ZodObject<typeof sourceFields>>): {
  apps: App[];
  pack?: PackFolder;
} {
  if (faultpack === undefined) return { apps: appNamesOf(app).map((name) => openApp(name).load()) };
  const named = app === undefined || app === 'all' ? undefined : openApp(app).load();
  const pack = openPack(faultpack, named);
  if ((named?.name ?? app ?? pack.app.name) !== pack.app.name)
    throw new InputError(`${faultpack} is a pack for ${pack.app.name}; leave out --app`);
  return { apps: [pack.app], pack };
}
