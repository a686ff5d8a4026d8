import { statSync } from 'node:fs';
import { z } from 'zod';
import { InputError, orElse } from '../../common/errors.ts';
import { text } from '../../config/fields.ts';
import { checkedFlags } from '../../config/problems.ts';
import { gateBundles } from '../../orchestrator/judging/gate.ts';
import { decisionAsJunit, decisionLines } from '../../reports/gate.ts';
import { EXIT, exitWith, note, printJson, printLines, reportError } from '../exit.ts';
import { interruption } from '../interruption.ts';
import { attachmentLines } from '../job-text.ts';
import { writeOutput } from '../output.ts';

const CONFIG_FILE = /\.(ya?ml|json)$/i;
const outputSchema = z.strictObject({ junit: text('a file', 4096).optional() });

function isFolder(path: string): boolean {
  return orElse(false, () => statSync(path).isDirectory());
}

/** Among the paths, a config file names the agent for `--must-pass`. */
export async function gate(paths: string[], { json, junit: given, ...flags }: Record<string, unknown>): Promise<void> {
  const { junit } = checkedFlags(outputSchema, { junit: given });
  const [configPath, another] = paths.filter((path) => CONFIG_FILE.test(path) && !isFolder(path));
  if (another !== undefined) throw new InputError(`${configPath} and ${another} are both config files; name one`);
  const decision = await gateBundles(
    paths.filter((path) => path !== configPath),
    flags,
    {
      configPath,
      report: reportError,
      signal: flags.mustPass === undefined ? undefined : interruption(),
      announce: (attachment) => note(attachmentLines(attachment).join('\n')),
      onNote: note,
    },
  );
  if (junit !== undefined) writeOutput(junit, decisionAsJunit(decision));
  if (json) printJson(decision);
  else printLines(decisionLines(decision));
  if (decision.answer !== 'go') exitWith(EXIT.failed);
}
