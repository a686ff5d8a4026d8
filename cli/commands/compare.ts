import { extname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { choice, text } from '../../config/fields.ts';
import { checkedFlags } from '../../config/problems.ts';
import { compareBundles, compareFields } from '../../orchestrator/judging/compare.ts';
import { compare as compareRuns } from '../../scoring/compare/comparison.ts';
import type { Run } from '../../scoring/compare/runs.ts';
import { FORMAT_OF_SUFFIX, FORMATS, formatted } from '../comparison-formats.ts';
import { EXIT, exitWith, note, reportError } from '../exit.ts';
import { writeOutput } from '../output.ts';
import { wouldBePublished } from '../published.ts';

const flagsSchema = z
  .strictObject({
    ...compareFields,
    format: choice(FORMATS, { md: 'markdown', text: 'terminal' }),
    out: text('a file', 4096),
    publish: text('a folder', 4096),
    json: z.boolean(),
  })
  .partial();

export async function compare(paths: string[], flags: unknown): Promise<void> {
  const { by, base, format, out, publish, json } = checkedFlags(flagsSchema, flags);
  const ofFile = out === undefined ? undefined : (format ?? FORMAT_OF_SUFFIX[extname(out).toLowerCase()]);
  if (out !== undefined && !ofFile)
    throw new InputError(`--out ${out}: end it in .md, .csv, .json or .html, or give --format`);
  if (json && out === undefined && format && format !== 'json')
    throw new InputError('--json does not go with another --format; keep one');
  if (out !== undefined && publish !== undefined && wouldBePublished(out, publish))
    throw new InputError(`--out ${out}: --publish writes that itself; name another file`);
  const { reader, ordering, comparison } = compareBundles(paths, { by, base }, reportError);
  const { runs, unreadable, flaws } = reader;
  if (!comparison) {
    for (const flaw of flaws) note(flaw);
    note('There is nothing to compare.');
    return exitWith(EXIT.failed);
  }
  if (publish !== undefined) {
    await (await import('./publish.ts')).publish(runs, publish, (published) => {
      const copiesOf = (some: Iterable<Run> = []): Set<Run> =>
        new Set([...some].flatMap((run) => published.get(run) ?? []));
      const same = { base: copiesOf(ordering.base), namedFirst: copiesOf(ordering.namedFirst) };
      const again = compareRuns([...published.values()], by, same);
      // The paths of this machine are not published.
      if (unreadable.length > 0)
        again.warnings.push(
          `${plural(unreadable.length, 'more bundle was', 'more bundles were')} given, and could not be read.`,
        );
      return again;
    });
    note(`Published in ${publish}`);
  }
  if (out !== undefined && ofFile) writeOutput(out, await formatted(comparison, ofFile));
  process.stdout.write(await formatted(comparison, json ? 'json' : (out === undefined && format) || 'terminal'));
}
