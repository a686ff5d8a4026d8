import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { sum } from '../common/collections.ts';
import { invalid, refused } from './policy.ts';

export const WORKSPACE_LIMITS = { fileBytes: 2 ** 20, totalBytes: 64 * 2 ** 20, files: 2000, pathChars: 200 };

/** The agent's folder, which lasts from one invocation to the next. No path leads out of it, through a link either. */
export class Workspace {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  list(): { path: string; bytes: number }[] {
    const walk = (folder: string): string[] =>
      readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        return entry.isDirectory() ? walk(path) : entry.isFile() ? [path] : [];
      });
    return walk(this.folder)
      .sort()
      .map((path) => ({ path: relative(this.folder, path).replaceAll(sep, '/'), bytes: lstatSync(path).size }));
  }

  read(path: string): Buffer {
    const file = this.#resolve(path);
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) throw invalid(`the workspace has no file ${path}`);
    return readFileSync(file);
  }

  write(path: string, content: string, append: boolean): number {
    const file = this.#resolve(path);
    const existing = lstatSync(file, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw invalid(`${path} is a folder`);
    const bytes = Buffer.byteLength(content) + (append ? (existing?.size ?? 0) : 0);
    const files = this.list();
    if (bytes > WORKSPACE_LIMITS.fileBytes)
      throw refused(`a file may hold ${WORKSPACE_LIMITS.fileBytes} bytes at most`);
    if (sum(files.map((each) => each.bytes)) - (existing?.size ?? 0) + bytes > WORKSPACE_LIMITS.totalBytes) {
      throw refused(`the workspace may hold ${WORKSPACE_LIMITS.totalBytes} bytes at most`);
    }
    if (!existing && files.length >= WORKSPACE_LIMITS.files)
      throw refused(`the workspace may hold ${WORKSPACE_LIMITS.files} files at most`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { flag: append ? 'a' : 'w' });
    return bytes;
  }

  #resolve(path: string): string {
    const parts = posix.normalize(path).split('/');
    const plain = !/[\\\p{Cc}]/u.test(path) && Buffer.byteLength(path) <= WORKSPACE_LIMITS.pathChars;
    if (!plain || parts.some((part) => part === '' || part === '.' || part === '..')) {
      throw invalid(`${JSON.stringify(path)} is not a path inside the workspace; write one like notes/cart.md`);
    }
    let resolved = this.folder;
    for (const [index, part] of parts.entries()) {
      resolved = join(resolved, part);
      const entry = lstatSync(resolved, { throwIfNoEntry: false });
      if (entry?.isSymbolicLink()) throw invalid(`${path} goes through a link`);
      if (entry && index < parts.length - 1 && !entry.isDirectory()) throw invalid(`${part} is a file, not a folder`);
    }
    return resolved;
  }
}
