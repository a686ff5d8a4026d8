import { posix } from 'node:path';
import { applyPatch, parsePatch } from 'diff';
import { type App, serviceFolder, servicesFolderOf } from '../../../apps/app.ts';
import { type Edit, editBetween, type Tree } from '../../../changes/edits.ts';
import { configPath, entryPath, isTest } from '../../../changes/layout.ts';
import { messageOf } from '../../../common/errors.ts';
import { ZONES } from '../../../venues/application.ts';
import { forbidden, invalid, refused } from '../../policy.ts';

export const MAX_PATCH_CHARS = 200_000;

export type FileChange = { path: string } & ({ find: string; replace: string } | { content: string | null });

/** Turns an agent's patch, in either form, into anchored edits within one service's folder. */
export function editsOfPatch(app: App, tree: Tree, service: string, patch: readonly FileChange[] | string): Edit[] {
  if (JSON.stringify(patch).length > MAX_PATCH_CHARS)
    throw invalid(`a patch may be ${MAX_PATCH_CHARS} characters at most`);
  const resolve = (path: string): string => patchablePath(app, service, path);
  const changes = typeof patch === 'string' ? changesOfDiff(patch, (path) => tree[resolve(path)]) : patch;
  if (changes.length === 0) throw invalid('the patch is empty');
  return changes.map((change) => {
    const path = resolve(change.path);
    if ('find' in change) return { kind: 'text', path, find: withLf(change.find), replace: withLf(change.replace) };
    if (change.content !== null) return editBetween(path, tree[path], withLf(change.content));
    if (path === entryPath(app, service)) throw forbidden(`deleting ${service}`);
    if (!path.endsWith('.js')) throw refused(`${path} cannot be deleted`);
    return editBetween(path, tree[path], undefined);
  });
}

function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

function patchablePath(app: App, service: string, typed: string): string {
  const folder = serviceFolder(app, service);
  const normal = posix.normalize(typed);
  const roots = [servicesFolderOf(app).replace(/\/.*/, '/'), 'lib/'];
  const path = roots.some((root) => normal.startsWith(root)) ? normal : posix.join(folder, normal);
  if (!path.startsWith(folder)) throw invalid(`${typed} is not in ${folder}; a patch changes one service`);
  if (isTest(path)) throw refused(`${path} is a unit test, and a patch must pass those as they are`);
  const configs = [undefined, ...ZONES].map((zone) => configPath(app, service, zone));
  if (!/^[\w./-]+\.js$/.test(path) && !configs.includes(path))
    throw invalid(`${typed} is neither JavaScript nor one of the config files`);
  return path;
}

function changesOfDiff(diff: string, read: (path: string) => string | undefined): FileChange[] {
  let files: ReturnType<typeof parsePatch>;
  try {
    files = parsePatch(withLf(diff));
  } catch (error) {
    throw invalid(`the diff cannot be read: ${messageOf(error)}`);
  }
  return files.map((file) => {
    const deleted = file.newFileName === '/dev/null';
    const path = (deleted ? file.oldFileName : file.newFileName)?.replace(/^[ab]\//, '');
    if (!path || file.hunks.length === 0)
      throw invalid('the diff needs --- and +++ lines and at least one @@ hunk for each file');
    const content = applyPatch(read(path) ?? '', file);
    if (content === false) throw refused(`the diff does not apply to ${path} as it is now`);
    return { path, content: deleted ? null : content };
  });
}
