import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { isDiskFull } from '../../common/disk.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import { PRODUCT_ROOT } from '../../common/product.ts';
import { MANIFEST } from '../../config/app-folder/files.ts';
import { readAppFolder } from '../../config/app-folder/folder.ts';
import { appName } from '../../config/app-folder/manifest.ts';
import { isAppName } from '../../config/app-source.ts';
import { checkedFlags } from '../../config/problems.ts';
import { printJson, printLines } from '../exit.ts';
import { shellWord } from '../shell-word.ts';

const flagsSchema = z.object({ name: appName.optional(), json: z.boolean().optional() });

export function appNew(folder: string, flags: unknown): void {
  const { json, name = appName.safeParse(basename(resolve(folder)).toLowerCase()).data } = checkedFlags(
    flagsSchema,
    flags,
  );
  requireEmpty(folder);
  try {
    mkdirSync(folder, { recursive: true });
    cpSync(join(PRODUCT_ROOT, 'templates', 'app'), folder, { recursive: true });
    cpSync(join(PRODUCT_ROOT, 'apps', 'lib'), join(folder, 'lib'), { recursive: true });
    const manifest = join(folder, MANIFEST);
    if (name) writeFileSync(manifest, readFileSync(manifest, 'utf8').replace(/^name: .*$/m, `name: ${name}`));
  } catch (error) {
    throw isDiskFull(error) ? error : new InputError(`cannot write ${folder}: ${messageOf(error)}`);
  }
  const { source } = readAppFolder(folder);
  if (json) return printJson({ folder, name: source.name });
  const app = `--app ${shellWord(isAppName(folder) ? `./${folder}` : folder)}`;
  printLines([
    `Wrote the application ${source.name}, of three services, in ${folder}. Edit it as you like, and then:`,
    '',
    `  marathon faults validate ${app}`,
    `  marathon faults generate ${app} --seed 1 --count 3 --out my-pack`,
    `  marathon run ${app} --schedule short --fault-pack my-pack`,
  ]);
}

/** A folder that has only hidden files, as a new git repository does, counts as empty. */
function requireEmpty(folder: string): void {
  if (folder.trim() === '') throw new InputError('name the folder for the application');
  if (/\.ya?ml$/i.test(folder)) throw new InputError(`--app would take ${folder} for an app.yaml; choose another name`);
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new InputError(`${folder} is a file; name a new or empty folder`);
  const taken = readdirSync(folder).find((entry) => !entry.startsWith('.'));
  if (taken) throw new InputError(`${folder} already has ${taken} in it; name a new or empty folder`);
}
