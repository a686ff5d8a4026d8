import { constants } from 'node:fs';
import { posix } from 'node:path';
import { type Redact, redactedBytes } from '../../agent-runtime/redaction.ts';
import type { Journal } from '../../bundles/journal.ts';
import { WORKSPACE_HISTORY_BYTES } from '../../bundles/limits.ts';
import {
  decodedContent,
  encodedContent,
  type WorkspaceChange,
  type WorkspaceStep,
} from '../../bundles/workspace-history.ts';
import { dateMs } from '../../common/date.ts';
import { sha256 } from '../../common/hash.ts';
import type { FileChange } from './workspace-copy.ts';

const { S_IFMT, S_IFDIR, S_IFLNK, S_IFREG, S_IXUSR } = constants;
const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = 2048;

/** Writes the history of a run's workspace into its journal. Once that is full, or has missed an invocation, it stops. */
export class WorkspaceHistory {
  readonly #journal: Journal;
  readonly #redact: Redact;
  /** The hash of each path's latest change. */
  readonly #hashes = new Map<string, string>();
  #invocations = 0;
  #bytes = 0;
  #changes: WorkspaceChange[] = [];

  constructor(journal: Journal, redact: Redact) {
    this.#journal = journal;
    this.#redact = redact;
    for (const line of journal.workspaceHistory()) {
      const { changes } = JSON.parse(line.toString()) as WorkspaceStep;
      for (const change of changes) this.#isNew(change);
      this.#invocations++;
      this.#bytes += line.length;
    }
  }

  /** Takes a path that may have changed during the invocation that is ending. */
  see(file: FileChange): void {
    if (this.#bytes > WORKSPACE_HISTORY_BYTES.run) return;
    const change = this.#changeOf(file);
    if (!this.#isNew(change)) return;
    this.#changes.push(change);
    this.#bytes += Buffer.byteLength(JSON.stringify(change)) + 1;
  }

  endInvocation(invocation: number): void {
    const changes = this.#changes.splice(0).sort((a, b) => (a.path < b.path ? -1 : 1));
    this.#bytes += JSON.stringify({ invocation, changes: [] }).length + Number(changes.length === 0);
    if (this.#bytes > WORKSPACE_HISTORY_BYTES.run || invocation !== this.#invocations + 1) return;
    this.#journal.addWorkspaceStep({ invocation, changes });
    this.#invocations++;
  }

  #changeOf({ path: rawPath, mode, content }: FileChange): WorkspaceChange {
    const path = this.#redact(rawPath);
    if (mode === undefined) return { path, kind: 'removed' };
    if ((mode & S_IFMT) === S_IFDIR) return { path, kind: 'folder' };
    if (!content || content.length > WORKSPACE_HISTORY_BYTES.file) return { path, kind: 'left-out' };
    const encoded = encodedContent(redactedBytes(this.#redact, content));
    if ((mode & S_IFMT) === S_IFLNK) return { path, kind: 'link', ...encoded };
    return { path, kind: 'file', ...encoded, ...((mode & S_IXUSR) !== 0 && { executable: true }) };
  }

  /** Remembers the change, and returns whether it differs from the path's last. */
  #isNew(change: WorkspaceChange): boolean {
    const hash = sha256(JSON.stringify(change));
    const isNew = this.#hashes.get(change.path) !== hash;
    this.#hashes.set(change.path, hash);
    return isNew;
  }
}

/**
 * Puts entries of a history into a new journal, from which the run's workspace is then made. It returns the paths that
 * it left out. A bundle may come from anyone, so no path and no link may lead out of the workspace.
 */
export function seedWorkspace(journal: Journal, entries: ReadonlyMap<string, WorkspaceChange>): string[] {
  const folders = new Set(['.']);
  const leftOut: string[] = [];
  // In this order a folder comes before what is in it.
  for (const entry of [...entries.values()].sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const { path, kind, executable } = entry;
    const content = kind === 'folder' ? null : decodedContent(entry);
    const target = kind === 'link' ? String(content?.toString('latin1')).replace(/^\.\/|\/$/g, '') : path;
    const isSafe = staysInside(path) && staysInside(target) && folders.has(posix.dirname(path));
    if (!isSafe || kind === 'left-out') {
      leftOut.push(Buffer.from(path, 'latin1').toString());
      continue;
    }
    if (kind === 'folder') folders.add(path);
    const type = kind === 'folder' ? S_IFDIR : kind === 'link' ? S_IFLNK : S_IFREG;
    const mode = type | (kind === 'file' && !executable ? 0o644 : 0o755);
    journal.saveFile({ path, mode, modifiedMs: dateMs(), stamp: null }, content);
  }
  return leftOut;
}

function staysInside(path: string): boolean {
  const isName = (part: string): boolean => !['', '.', '..'].includes(part) && part.length <= MAX_NAME_BYTES;
  const isBytes = Buffer.from(path, 'latin1').toString('latin1') === path && !path.includes('\0');
  return isBytes && path.length <= MAX_PATH_BYTES && path.split('/').every(isName);
}
