import { z } from 'zod';
import type { App } from '../../apps/app.ts';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { toSeconds } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import { suggest } from '../../common/suggest.ts';
import { type AdmittedFault, candidatesOf, catalogueOf, writeAdmissions } from '../../faults/catalogue.ts';
import { representativesOf } from '../../orchestrator/admission/representatives.ts';
import { updatedAdmissions, type Validation, validate } from '../../orchestrator/admission/validate.ts';
import { VENUES } from '../../orchestrator/run/config.ts';
import { bar } from '../../reports/progress.ts';
import { table } from '../../reports/text.ts';
import { clusterFields, clusterOf, strayClusterField } from '../config/cluster-options.ts';
import { choice, text, whole } from '../config/fields.ts';
import { DEFAULT_OUT } from '../config/folders.ts';
import { checkedFlags, flagName } from '../config/problems.ts';
import { EXIT, exitWith, printJson } from '../exit.ts';
import { StatusLine } from '../status-line.ts';
import { validateOnCluster } from './faults-trials.ts';

const flagsSchema = z.object({
  app: choice(APP_NAMES),
  sample: whole(1, 100_000).optional(),
  seed: whole(0, 2 ** 31 - 1),
  write: z.boolean().optional(),
  json: z.boolean().optional(),
  venue: choice(VENUES),
  out: text('a folder', 4096).optional(),
  again: z.boolean().optional(),
  ...clusterFields,
});

type Options = z.infer<typeof flagsSchema>;

export async function faultsValidate(names: string[], flags: unknown): Promise<void> {
  const options = checkedFlags(flagsSchema, flags);
  const app = loadApp(options.app);
  if (options.venue === 'embedded') return admitEmbedded(app, names, options);
  if (options.write)
    throw new InputError('--write does not go with a cluster: the catalogue is measured on the embedded venue');
  const { out = DEFAULT_OUT, again, json } = options;
  return validateOnCluster(app, clusterFaults(app, names, options), { cluster: clusterOf(options), out, again, json });
}

function clusterFaults(app: App, names: readonly string[], options: Options): AdmittedFault[] {
  const catalogue = catalogueOf(app);
  const isAllowed = ({ touchesNodes }: AdmittedFault): boolean => !touchesNodes || options.allownodefaults === true;
  if (names.length === 0 && options.sample === undefined) return representativesOf(catalogue).filter(isAllowed);
  const ids = choose(
    catalogue.filter((fault) => names.length > 0 || isAllowed(fault)).map(({ id }) => id),
    names,
    options,
  );
  const chosen = catalogue.filter(({ id }) => ids.includes(id));
  const barred = chosen.find((fault) => !isAllowed(fault));
  if (barred) throw new InputError(`${barred.id} touches nodes; add --allow-node-faults`);
  return chosen;
}

function choose(all: readonly string[], names: readonly string[], { seed, sample }: Options): string[] {
  const named = names.length === 0 ? all : select(all, names);
  const sampled = new Set(Random.stream(seed, 'sample').shuffled(named).slice(0, sample));
  return named.filter((id) => sampled.has(id));
}

async function admitEmbedded(app: App, names: readonly string[], options: Options): Promise<void> {
  const { write, json } = options;
  const stray = strayClusterField(options) ?? (['out', 'again'] as const).find((field) => options[field]);
  if (stray) throw new InputError(`${flagName([stray])} is for a cluster; add --venue kubernetes, or leave it out`);
  const all = candidatesOf(app).map(({ id }) => id);
  const chosen = choose(all, names, options);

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
