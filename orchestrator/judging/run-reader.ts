import { statSync } from 'node:fs';
import { bundlesAmong } from '../../bundles/find.ts';
import { readBundle } from '../../bundles/read.ts';
import { obtain } from '../../common/collections.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import { realPathOf } from '../../common/real-path.ts';
import { scoreWithReviews } from '../../config/adjudication-file.ts';
import { flawOf, type Run, runOf } from '../../scoring/compare/runs.ts';

/** Gets the error of each bundle or adjudication file that cannot be read. */
export type Report = (error: unknown) => void;

/** Reads bundles and folders, and counts each run once. A bundle that cannot be read is left out. */
export class RunReader {
  /** Why each of those bundles could not be read. */
  readonly unreadable: string[] = [];
  /** A manifest has the hash of every member, so a copy is recognised even if it was packed again. */
  readonly #byManifest = new Map<string, { run: Run; copies: string[] }>();
  readonly #byRealPath = new Map<string, Run | undefined>();
  readonly #report: Report | undefined;

  constructor(paths: readonly string[], report?: Report) {
    this.#report = report;
    for (const path of paths) this.runsUnder(path);
  }

  get runs(): Run[] {
    return [...this.#byManifest.values()].map(({ run }) => run);
  }

  get copyWarnings(): string[] {
    return [...this.#byManifest.values()].flatMap(({ run, copies }) => {
      const are = copies.length === 1 ? 'is a copy' : 'are copies';
      return copies.length > 0 ? `${copies.join(', ')} ${are} of ${run.result.bundle}, which counts once.` : [];
    });
  }

  /** Names the bundles that could not be read, and the copies. */
  get warnings(): string[] {
    return [...this.unreadable.map((why) => `A bundle is left out: ${why}`), ...this.copyWarnings];
  }

  /** Names the runs that count in no mean. */
  get flaws(): string[] {
    return this.runs.filter(flawOf).map((run) => `${run.result.bundle} is left out, since ${flawOf(run)}.`);
  }

  /** The runs of a bundle or a folder. Those that are new are read, and join `runs`. */
  runsUnder(path: string): Set<Run> {
    const runs = bundlesAmong([path]).flatMap((bundle) => {
      const realPath = realPathOf(bundle);
      if (!this.#byRealPath.has(realPath)) this.#byRealPath.set(realPath, this.#read(bundle));
      return this.#byRealPath.get(realPath) ?? [];
    });
    return new Set(runs);
  }

  #read(path: string): Run | undefined {
    try {
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${path}: has no bundles`);
      const bundle = readBundle(path);
      const { manifestSha256 } = bundle.manifest;
      this.#byManifest.get(manifestSha256)?.copies.push(path);
      const first = () => ({ run: runOf(scoreWithReviews(bundle, this.#report), bundle), copies: [] });
      return obtain(this.#byManifest, manifestSha256, first).run;
    } catch (error) {
      this.#report?.(error);
      this.unreadable.push(messageOf(error));
      return undefined;
    }
  }
}
