import { z } from 'zod';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { toSeconds } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import { suggest } from '../../common/suggest.ts';
import { candidatesOf, writeAdmissions } from '../../faults/catalogue.ts';
import { updatedAdmissions, type Validation, validate } from '../../orchestrator/admission/validate.ts';
import { bar } from '../../reports/progress.ts';
import { table } from '../../reports/text.ts';
import { choice, whole } from '../config/fields.ts';
import { checkedFlags } from '../config/problems.ts';
import { EXIT, exitWith, printJson } from '../exit.ts';
import { StatusLine } from '../status-line.ts';

const flagsSchema = z.object({
  app: choice(APP_NAMES),
  sample: whole(1, 100_000).optional(),
  seed: whole(0, 2 ** 31 - 1),
  write: z.boolean().optional(),
  json: z.boolean().optional(),
});

export async function faultsValidate(names: string[], flags: unknown): Promise<void> {
  const { sample, seed, write, json, ...rest } = checkedFlags(flagsSchema, flags);
  const app = loadApp(rest.app);
  const all = candidatesOf(app).map(({ id }) => id);
  const named = names.length === 0 ? all : select(all, names);
  const sampled = new Set(Random.stream(seed, 'sample').shuffled(named).slice(0, sample));
  const chosen = named.filter((id) => sampled.has(id));

  const status = new StatusLine();
  let done = 0;
  const results = await validate(app, chosen, ({ id }) => {
    const fraction = ++done / chosen.length;
    status.update(fraction, () => `${bar(fraction)} ${done}/${chosen.length} ${id}`);
  }).finally(() => status.clear());

  if (json) printJson(results);
  else
    process.stdout.write(
      `${table(results.map(rowOf), 3).join('\n')}\n\n${results.filter(({ admitted }) => admitted).length} of ${results.length} admitted\n`,
    );
  const stale = results.filter(({ matchesCatalogue }) => !matchesCatalogue);
  if (write) {
    process.stderr.write(`Recorded in ${writeAdmissions(app, updatedAdmissions(app, all, results))}\n`);
  } else if (stale.length > 0) {
    process.stderr.write(
      `The catalogue says otherwise of ${stale.map(({ id }) => id).join(', ')}. Use --write to record what was measured.\n`,
    );
    exitWith(EXIT.failed);
  }
}

/** A name is a fault's id or its first parts, such as a mechanism. */
function select(all: readonly string[], names: readonly string[]): string[] {
  const isOf = (id: string, name: string): boolean => `${id}/`.startsWith(`${name.replace(/\/$/, '')}/`);
  const unknown = names.find((name) => !all.some((id) => isOf(id, name)));
  if (unknown === undefined) return all.filter((id) => names.some((name) => isOf(id, name)));
  const known = unknown.includes('/') ? all : [...new Set(all.map((id) => id.split('/')[0] ?? id))];
  throw new InputError(`there is no fault or mechanism "${unknown}"; ${suggest(unknown, known)}`);
}

function rowOf(result: Validation): string[] {
  if (!result.admitted) return [result.id, 'rejected', result.reason];
  const { onsetMs, firstAlertMs, footprint } = result.admission;
  return [
    result.id,
    'admitted',
    `onset ${toSeconds(onsetMs)} s, first alert ${toSeconds(firstAlertMs)} s, footprint ${footprint.length}`,
  ];
}
