import type { Linter } from 'eslint';
import { boundedCache } from '../common/collections.ts';
import { messageOf } from '../common/errors.ts';
import { compileModule } from '../venues/runtime/compile.ts';
import { namesLookRight } from './name-check.ts';

/** Globals of the language that one of the two engines lacks, or that would make a run unrepeatable. */
const UNAVAILABLE = ['Intl', 'Atomics', 'SharedArrayBuffer', 'WeakRef', 'FinalizationRegistry'];

const results = boundedCache<string[]>(300);
const namesRight = boundedCache<boolean>(800);
let loading: Promise<{ linter: Linter; config: Linter.Config[] }> | undefined;

async function loadEslint(): NonNullable<typeof loading> {
  const [{ Linter }, { default: js }] = await Promise.all([import('eslint/universal'), import('@eslint/js')]);
  const config: Linter.Config = {
    languageOptions: { ecmaVersion: 2022, sourceType: 'module' },
    linterOptions: { noInlineConfig: true },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-globals': ['error', ...UNAVAILABLE],
    },
  };
  return { linter: new Linter(), config: [js.configs.recommended, config] };
}

export type Lint = (path: string, text: string) => Promise<string[]>;

/** For code that the harness wrote. ESLint, which costs far more, runs only if a name looks wrong. */
export async function lintTrustedFile(path: string, text: string): Promise<string[]> {
  return namesRight(text, () => namesLookRight(text)) ? [] : lintFile(path, text);
}

/** ESLint's recommended rules and a few more. The result is a line for each problem. */
export async function lintFile(path: string, text: string): Promise<string[]> {
  const { linter, config } = await (loading ??= loadEslint());
  return results(`${path}\n${text}`, () => {
    try {
      const problems = linter
        .verify(text, config)
        .filter(({ severity }) => severity === 2)
        .map(
          ({ line, column, message, ruleId }) => `${path}:${line}:${column}: ${message}${ruleId ? ` (${ruleId})` : ''}`,
        );
      if (problems.length === 0) compileModule(path, text);
      return problems;
    } catch (error) {
      return [`${path}: ${messageOf(error).split('\n')[0]}`];
    }
  });
}
