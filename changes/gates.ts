import { type App, featuresOf } from '../apps/app.ts';
import { boundedCache, unique } from '../common/collections.ts';
import { canonicalJson, sha256 } from '../common/hash.ts';
import { ZONES } from '../venues/application.ts';
import type { Engine } from '../venues/runtime/engine.ts';
import { settingProblems } from './config-lint.ts';
import type { Tree } from './edits.ts';
import { ConfigError, codeOf, filesIn, filesOf, isTest, settingsOf } from './layout.ts';
import { addedSettingsOf } from './library.ts';
import { type Lint, lintFile } from './lint.ts';

/** Which gate stopped a change, and what it printed. */
export interface GateFailure {
  gate: 'merge' | 'lint' | 'unit tests';
  output: string;
}

/** Lint, then the service's unit tests. Results are cached by the hash of the code and its tests. */
export class Gates {
  readonly #app: App;
  readonly #tested = boundedCache<Promise<string[]>>(500);

  constructor(app: App) {
    this.#app = app;
  }

  async check(tree: Tree, service: string, engine: Engine, lint: Lint = lintFile): Promise<GateFailure | undefined> {
    const code = codeOf(this.#app, tree, service);
    const problems = this.#configProblems(tree, service);
    for (const [path, text] of Object.entries(code)) problems.push(...(await lint(path, text)));
    if (problems.length > 0) return { gate: 'lint', output: problems.join('\n') };

    const scripts = filesIn(filesOf(this.#app, tree, service), (path) => path.endsWith('.js'));
    const report = await this.#tested(sha256(canonicalJson(scripts)), () => this.#test(tree, service, engine));
    return report.some((line) => line.startsWith('not ok'))
      ? { gate: 'unit tests', output: report.join('\n') }
      : undefined;
  }

  #configProblems(tree: Tree, service: string): string[] {
    const app = this.#app;
    try {
      return unique(
        ZONES.flatMap((zone) =>
          settingProblems(
            settingsOf(app, tree, service, zone),
            settingsOf(app, app.files, service, zone),
            featuresOf(app),
            addedSettingsOf(app, service),
          ),
        ),
      );
    } catch (error) {
      if (error instanceof ConfigError) return [error.message];
      throw error;
    }
  }

  async #test(tree: Tree, service: string, engine: Engine): Promise<string[]> {
    const visible = { ...filesIn(tree, (path) => path.startsWith('lib/')), ...filesOf(this.#app, tree, service) };
    const modules = filesIn(visible, (path) => path.endsWith('.js'));
    const report: string[] = [];
    for (const path of Object.keys(modules).filter(isTest)) {
      for (const { name, failure } of await engine.test(modules, path)) {
        report.push(failure === undefined ? `ok - ${name}` : `not ok - ${name}\n    ${failure}`);
      }
    }
    return report;
  }
}
