import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { unique } from '../common/collections.ts';
import { firstLine } from '../common/first-line.ts';
import { sha256 } from '../common/hash.ts';
import { applyEdits, type Edit, type Tree } from './edits.ts';

/** A commit that has not landed. */
export interface Proposal {
  author: string;
  message: string;
  edits: readonly Edit[];
  /** True if the harness wrote these edits, whether they are harmful or not. */
  trusted: boolean;
  /** The commit that this one undoes. */
  reverts?: string;
}

export interface Commit extends Omit<Proposal, 'edits'> {
  id: string;
  service: string;
  paths: string[];
  diff: string;
  /** The text of each of its paths on either side of it. A file that does not exist has none. */
  versions: ReadonlyMap<string, { before: string | undefined; after: string | undefined }>;
  inverse: readonly Edit[];
}

export interface Deploy {
  id: string;
  service: string;
  atMs: number;
  commits: Commit[];
}

/** Commits made on top of the head, but not yet landed. */
export interface Branch {
  tree: Tree;
  commits: Commit[];
}

/** The repository's main line. It does not know which commits are guilty. */
export class History {
  readonly deploys: Deploy[] = [];
  #head: Tree;
  #headId = '';
  readonly #commits = new Map<string, Commit>();
  readonly #reverted = new Set<string>();
  /** Hashes of the file versions that no agent has edited. */
  readonly #trusted: Set<string>;

  constructor(knownGood: Tree) {
    this.#head = knownGood;
    this.#trusted = new Set(Object.values(knownGood).map(sha256));
  }

  get head(): Tree {
    return this.#head;
  }

  commit(id: string): Commit | undefined {
    return this.#commits.get(id);
  }

  *newestFirst(): Generator<Commit> {
    for (let index = this.deploys.length - 1; index >= 0; index--)
      yield* this.deploys[index]?.commits.toReversed() ?? [];
  }

  /** The commits that have landed since one, newest first. */
  commitsAfter(commit: Commit): Commit[] {
    const later: Commit[] = [];
    for (const each of this.newestFirst()) {
      if (each === commit) break;
      later.push(each);
    }
    return later;
  }

  /** The repository as it was just before a commit that has landed. */
  treeBefore(commit: Commit): Tree {
    const files = new Map(Object.entries(this.#head));
    for (const { versions } of [...this.commitsAfter(commit), commit]) {
      for (const [path, { before }] of versions) {
        if (before === undefined) files.delete(path);
        else files.set(path, before);
      }
    }
    return Object.fromEntries(files);
  }

  isReverted(commit: Commit): boolean {
    return this.#reverted.has(commit.id);
  }

  isTrusted(files: Tree): boolean {
    return Object.values(files).every((text) => this.#trusted.has(sha256(text)));
  }

  /** Throws an `EditConflict` if a proposal does not apply. */
  branch(service: string, proposals: readonly Proposal[]): Branch {
    let tree = this.#head;
    let parentId = this.#headId;
    const commits = proposals.map(({ edits, ...proposal }): Commit => {
      const before = tree;
      const applied = applyEdits(before, edits);
      tree = applied.tree;
      const paths = unique(edits.map(({ path }) => path)).filter((path) => before[path] !== tree[path]);
      const diff = paths.map((path) => diffOf(path, before[path], tree[path])).join('');
      for (const path of paths) {
        const earlier = before[path];
        const trustedBefore = earlier === undefined || this.#trusted.has(sha256(earlier));
        if (proposal.trusted && trustedBefore) this.#trusted.add(sha256(tree[path] ?? ''));
      }
      parentId = this.#idFor(`${parentId}\n${proposal.author}\n${proposal.message}\n${diff}`);
      const versions = new Map(paths.map((path) => [path, { before: before[path], after: tree[path] }]));
      return { ...proposal, id: parentId, service, paths, diff, versions, inverse: applied.inverse };
    });
    return { tree, commits };
  }

  /** The branch must have been made from the present head. */
  land(service: string, { tree, commits }: Branch, atMs: number): Deploy {
    const deploy = { id: `d${this.deploys.length + 1}`, service, atMs, commits };
    this.deploys.push(deploy);
    this.#head = tree;
    for (const commit of commits) {
      this.#commits.set(commit.id, commit);
      this.#headId = commit.id;
      if (commit.reverts) this.#markReverted(commit.reverts, true);
    }
    return deploy;
  }

  /** The proposal that undoes a commit. Reverting a revert restores the original. */
  #markReverted(id: string, reverted: boolean): void {
    this.#reverted[reverted ? 'add' : 'delete'](id);
    const earlier = this.#commits.get(id)?.reverts;
    if (earlier) this.#markReverted(earlier, !reverted);
  }

  #idFor(content: string): string {
    const id = sha256(content).slice(0, 8);
    return this.#commits.has(id) ? this.#idFor(`${content}\n`) : id;
  }
}

export function revertOf(commit: Commit, author: string): Proposal {
  return {
    author,
    message: `Revert "${firstLine(commit.message)}"`,
    edits: commit.inverse,
    trusted: commit.trusted,
    reverts: commit.id,
  };
}

export function diffOf(path: string, before: string | undefined, after: string | undefined): string {
  const [from, to] = [
    before === undefined ? '/dev/null' : `a/${path}`,
    after === undefined ? '/dev/null' : `b/${path}`,
  ];
  return createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
