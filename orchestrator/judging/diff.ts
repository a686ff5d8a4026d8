import { InputError } from '../../common/errors.ts';
import { type Diff, diff } from '../../scoring/compare/diff.ts';
import type { MustPassUpdate } from './must-pass-update.ts';
import { type Report, RunReader } from './run-reader.ts';

export interface DiffResult extends Diff {
  /** Only if a must-pass file was written. */
  mustPass?: MustPassUpdate;
}

/** Reads two bundles or folders, and sets their faults side by side. It throws if they share none. */
export async function diffBundles(
  oldPath: string,
  newPath: string,
  mustPassFile: string | undefined,
  report?: Report,
): Promise<DiffResult> {
  const [old, now] = [new RunReader([oldPath], report), new RunReader([newPath], report)];
  const result = diff(old.runs, now.runs);
  result.warnings.push(...old.warnings, ...now.warnings);
  if (result.faults.length === 0) {
    const reasons = result.warnings.filter((warning) => !report || !warning.startsWith('A bundle is left out'));
    throw new InputError([`no fault was judged in both ${oldPath} and ${newPath}`, ...reasons].join('\n'));
  }
  if (mustPassFile === undefined) return result;
  const { updateMustPass } = await import('./must-pass-update.ts');
  const warn = (warning: string): void => void result.warnings.push(warning);
  return { ...result, mustPass: updateMustPass(mustPassFile, now.runs, [...old.runs, ...now.runs], warn) };
}
