import { plural } from '../../common/plural.ts';
import { diffBundles } from '../../orchestrator/judging/diff.ts';
import { diffText } from '../../reports/diff.ts';
import { note, printJson, reportError } from '../exit.ts';

export async function diff(
  oldPath: string,
  newPath: string,
  flags: { json?: boolean; mustPass?: string },
): Promise<void> {
  const result = await diffBundles(oldPath, newPath, flags.mustPass, reportError);
  if (flags.json) printJson(result);
  else process.stdout.write(diffText(result));
  if (!result.mustPass) return;
  const { file, folder, faults, added } = result.mustPass;
  note(`${file} now lists ${plural(faults, 'fault')}, ${added} more than before. Keep it together with ${folder}/.`);
}
