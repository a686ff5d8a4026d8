import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { applyPatch, parsePatch } from 'diff';
import { type App, featuresOf, serviceFolder } from '../apps/app.ts';
import { folderOf } from '../apps/folder.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { PRODUCT_ROOT } from '../common/product.ts';
import { suggest } from '../common/suggest.ts';
import type { Tree } from './edits.ts';

const NAME = /^(\w+)\/([a-z0-9-]+)(?:\.([a-z0-9-]+))?\.patch$/;
const TRAILER = /^([A-Z][\w-]*): +(\S.*)$/;

/** A file of an application's library: `SERVICE/SLUG.patch` or `SERVICE/SLUG.VARIANT.patch`. */
export interface PatchFile {
  /** For error messages. */
  path: string;
  service: string;
  slug: string;
  variant: string | undefined;
  /** The text above the diff, without the trailers. */
  message: string;
  trailers: Readonly<Record<string, string>>;
  diff: string;
}

/** The patch files of an application, in the order of their names. One that comes as images has none. */
export function patchFilesOf(app: App): PatchFile[] {
  const own = folderOf(app)?.source.files;
  if (own) {
    return Object.entries(own).flatMap(([path, text]) =>
      path.startsWith('changes/') ? parsePatchFile(app, path.slice('changes/'.length), text) : [],
    );
  }
  const folder = join(PRODUCT_ROOT, 'apps', app.name, 'changes');
  if (!featuresOf(app).source || !statSync(folder, { throwIfNoEntry: false })) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.patch'))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort()
    .map((name) => parsePatchFile(app, name, readFileSync(join(folder, name), 'utf8')));
}

/** `name` is the file's path from the library's folder. */
export function parsePatchFile(app: App, name: string, content: string): PatchFile {
  const path = join(folderOf(app)?.path ?? `apps/${app.name}`, 'changes', name);
  const [, service, slug, variant] = NAME.exec(name) ?? [];
  if (!service || !slug) throw new InputError(`${path}: name it SERVICE/SLUG.patch or SERVICE/SLUG.MECHANISM.patch`);
  const services = app.services.map((each) => each.name);
  if (!services.includes(service))
    throw new InputError(`${path}: there is no service "${service}"; ${suggest(service, services)}`);
  const text = content.replaceAll('\r\n', '\n');
  const split = text.indexOf('\n---\n');
  const [subject = '', ...lines] = text.slice(0, split).trim().split('\n');
  if (split === -1 || subject === '')
    throw new InputError(`${path}: it needs a message, then a line of "---", then a diff`);
  const bodyLength = lines.findLastIndex((line) => line !== '' && !TRAILER.test(line)) + 1;
  const trailers = lines.slice(bodyLength).flatMap((line): [string, string][] => {
    const [, key, value] = TRAILER.exec(line) ?? [];
    return key && value ? [[key, value.trim()]] : [];
  });
  const message = [subject, ...lines.slice(0, bodyLength)].join('\n');
  return { path, service, slug, variant, message, trailers: Object.fromEntries(trailers), diff: text.slice(split + 5) };
}

/** A service's files with the patch applied. Throws an `InputError` that names the patch if it does not apply. */
export function patched(app: App, files: Tree, { path: source, service, diff }: PatchFile): Tree {
  const problem = (text: string): InputError => new InputError(`${source}: ${text}`);
  let parts: ReturnType<typeof parsePatch>;
  try {
    parts = parsePatch(diff).filter(({ hunks }) => hunks.length > 0);
  } catch (error) {
    throw problem(`its diff cannot be read: ${messageOf(error)}`);
  }
  if (parts.length === 0) throw problem('its diff has no hunk');
  const result = { ...files };
  for (const part of parts) {
    const deleted = part.newFileName === '/dev/null';
    const path = (deleted ? part.oldFileName : part.newFileName)?.replace(/^[ab]\//, '') ?? '';
    if (!path.startsWith(serviceFolder(app, service)) || path.includes('..'))
      throw problem(
        `${path} is not in ${serviceFolder(app, service)}; make the diff with git diff --relative${folderOf(app) ? '' : '=apps'}`,
      );
    const [creates, exists] = [part.oldFileName === '/dev/null', Object.hasOwn(result, path)];
    if (creates === exists) throw problem(`${path} ${exists ? 'exists already' : 'does not exist'}`);
    const content = applyPatch(result[path] ?? '', part);
    if (content === false) throw problem(`its diff does not apply to ${path}`);
    if (deleted) delete result[path];
    else result[path] = content;
  }
  return result;
}
