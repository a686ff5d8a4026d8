import { Subject } from 'rxjs';
import type { App } from '../apps/app.ts';
import type { Clock } from '../common/clock.ts';
import { obtain } from '../common/collections.ts';
import type { EngineFor } from '../venues/runtime/engine.ts';
import type { Release, Workloads } from '../venues/venue.ts';
import { USUAL_CODE_SHARE } from './commit-mix.ts';
import { EditConflict, type Tree } from './edits.ts';
import { type GateFailure, Gates } from './gates.ts';
import { type Branch, type Deploy, History, type Proposal } from './history.ts';
import { codeOf, entryPath, settingsOf } from './layout.ts';
import { lintFile, lintTrustedFile } from './lint.ts';
import { Reservations } from './reservations.ts';

/** Lint, unit tests and build. The rollout follows. */
export const PIPELINE_MS = 20_000;
/** A rollback has been built before, and needs only to be fetched. */
export const ROLLBACK_MS = 5000;

export type LandResult = { deploy: Deploy; rolledOut: Promise<boolean> } | { failure: GateFailure };

/** What is needed to repeat a deploy when a run resumes. */
export interface DeployRecord {
  service: string;
  atMs: number;
  proposals: readonly Proposal[];
}

/** Whose code always goes through ESLint. Trusted code that does not has its names checked. */
export type Linted = 'untrusted' | 'everything';

/** The one way that any change reaches a venue: commit, lint, unit tests, build, rollout. */
export class Pipeline {
  readonly history: History;
  readonly deploys$ = new Subject<Deploy & DeployRecord>();
  readonly reservations = new Reservations();
  /** The share of developers' commits that should change code rather than a setting. */
  readonly codeShare: number;
  readonly #app: App;
  readonly #clock: Clock;
  readonly #workloads: Workloads;
  readonly #engineFor: EngineFor;
  readonly #gates: Gates;
  readonly #linted: Linted;
  #patched: { head?: Tree; services: Map<string, boolean> } = { services: new Map() };
  #lastLanding: Promise<unknown> = Promise.resolve();

  constructor(
    app: App,
    clock: Clock,
    workloads: Workloads,
    engineFor: EngineFor,
    earlier: readonly DeployRecord[] = [],
    linted: Linted = 'everything',
    codeShare = USUAL_CODE_SHARE,
  ) {
    this.codeShare = codeShare;
    this.history = historyAfter(app, earlier);
    this.#app = app;
    this.#clock = clock;
    this.#workloads = workloads;
    this.#engineFor = engineFor;
    this.#gates = new Gates(app);
    this.#linted = linted;
  }

  /** Gates every service once, so that the first change does not wait for the linter to load. */
  async warmUp(): Promise<void> {
    const engine = this.#engineFor({ trusted: true });
    for (const { name } of this.#app.services) await this.#gates.check(this.history.head, name, engine);
  }

  /** Whether any of a service's code was not written by the harness. */
  isPatched(service: string): boolean {
    const { history } = this;
    if (this.#patched.head !== history.head) this.#patched = { head: history.head, services: new Map() };
    return obtain(this.#patched.services, service, () => !history.isTrusted(codeOf(this.#app, history.head, service)));
  }

  /** Puts proposals through the gates, and lands nothing. */
  async check(service: string, proposals: readonly Proposal[]): Promise<Branch | { failure: GateFailure }> {
    let branch: Branch;
    try {
      branch = this.history.branch(service, proposals);
      if (branch.commits.length === 0) throw new EditConflict('there is nothing left to change');
    } catch (error) {
      if (error instanceof EditConflict) return { failure: { gate: 'merge', output: error.message } };
      throw error;
    }
    const failure = await this.gate(branch.tree, service);
    return failure ? { failure } : branch;
  }

  protected gate(tree: Tree, service: string): Promise<GateFailure | undefined> {
    const trusted = this.history.isTrusted(codeOf(this.#app, tree, service));
    const lint = trusted && this.#linted === 'untrusted' ? lintTrustedFile : lintFile;
    return this.#clock.outside(() => this.#gates.check(tree, service, this.#engineFor({ trusted }), lint));
  }

  /**
   * Lands a change whose build has just finished, and starts its rollout. As in a merge queue, `propose` is called on
   * the head as it then is, and the result must pass the gates there.
   */
  land(service: string, propose: () => readonly Proposal[]): Promise<LandResult> {
    const landing = this.#lastLanding.then(async (): Promise<LandResult> => {
      const proposals = propose();
      const checked = await this.check(service, proposals);
      if ('failure' in checked) return checked;
      const deploy = this.history.land(service, checked, this.#clock.now());
      this.deploys$.next({ ...deploy, proposals });
      return {
        deploy,
        rolledOut: this.#workloads.deploy(service, releaseOf(this.#app, this.history, service, deploy.id)),
      };
    });
    this.#lastLanding = landing.catch(() => undefined);
    return landing;
  }
}

/** Each service's release after these deploys. With no deploys, those are the known-good releases. */
export function releasesOf(app: App, landings: readonly DeployRecord[] = []): Map<string, Release> {
  const history = historyAfter(app, landings);
  const revisionOf = (name: string): string => history.deploys.findLast(({ service }) => service === name)?.id ?? 'd0';
  return new Map(app.services.map(({ name }) => [name, releaseOf(app, history, name, revisionOf(name))]));
}

function historyAfter(app: App, landings: readonly DeployRecord[]): History {
  const history = new History(app.files);
  for (const { service, atMs, proposals } of landings) history.land(service, history.branch(service, proposals), atMs);
  return history;
}

function releaseOf(app: App, history: History, service: string, revision: string): Release {
  const { head } = history;
  const files = codeOf(app, head, service);
  return {
    revision,
    settings: {
      'zone-a': settingsOf(app, head, service, 'zone-a'),
      'zone-b': settingsOf(app, head, service, 'zone-b'),
    },
    source: { files, entry: entryPath(app, service), trusted: history.isTrusted(files) },
  };
}
