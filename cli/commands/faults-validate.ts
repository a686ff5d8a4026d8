import { z } from 'zod';
import { groupBy, unique } from '../../common/collections.ts';
import { InputError } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { tuneV8 } from '../../common/tuning.ts';
import { readAppFile } from '../../config/app-file.ts';
import { readAppFolder } from '../../config/app-folder/folder.ts';
import { isAppFile, isAppName } from '../../config/app-source.ts';
import { clusterFields, clusterFor, clusterOf, firstClusterField } from '../../config/cluster-options.ts';
import { appVariables } from '../../config/environment.ts';
import { sourceFields, sourceOf } from '../../config/fault-source.ts';
import { choice, text, whole } from '../../config/fields.ts';
import { DEFAULT_OUT } from '../../config/folders.ts';
import { checkedFlags, flagName } from '../../config/problems.ts';
import { clusterSource, selectForCluster } from '../../orchestrator/admission/cluster/source.ts';
import { admitFaults, type FaultSource, pendingFaults } from '../../orchestrator/admission/driver.ts';
import { catalogueSource, packSource } from '../../orchestrator/admission/embedded/source.ts';
import { candidateIdsOf, folderSource } from '../../orchestrator/admission/folder/source.ts';
import { selectAcross, selectIds } from '../../orchestrator/admission/selection.ts';
import { userAppSource } from '../../orchestrator/admission/user-app/source.ts';
import type { Verdict } from '../../orchestrator/admission/verdict.ts';
import { bar } from '../../reports/progress.ts';
import { printable, table } from '../../reports/text.ts';
import { VENUES } from '../../venues/capabilities.ts';
import { variablesIn } from '../../venues/user-app/spec.ts';
import { EXIT, exitWith, note, printJson, printLines } from '../exit.ts';
import { interruption } from '../interruption.ts';
import { StatusLine } from '../status-line.ts';
import { admittedOf, clusterRow, embeddedRow, mechanismCount, userAppRow } from './faults-verdicts.ts';

const flagsSchema = z.object({
  ...sourceFields,
  sample: whole(1, 100_000).optional(),
  seed: whole(0, 2 ** 31 - 1),
  write: z.boolean().optional(),
  json: z.boolean().optional(),
  venue: choice(VENUES).optional(),
  dryrun: z.boolean().optional(),
  out: text('a folder', 4096).optional(),
  again: z.boolean().optional(),
  ...clusterFields,
});

type Options = z.infer<typeof flagsSchema> & { names: readonly string[] };

export async function faultsValidate(names: string[], flags: unknown): Promise<void> {
  tuneV8();
  const options = { ...checkedFlags(flagsSchema, flags), names };
  if (options.app !== undefined && isAppFile(options.app)) return validateUserApp(options.app, options);
  if (options.dryrun) throw new InputError('--dry-run is for an app.yaml; marathon faults list shows a catalogue');
  if (options.venue === 'kubernetes') return validateOnCluster(options);
  const { app, faultpack } = options;
  return app === undefined || isAppName(app) || faultpack ? validateEmbedded(options) : validateFolder(app, options);
}

function refuseClusterFlags(options: Options, others: readonly ('out' | 'again')[]): void {
  const misplaced = firstClusterField(options) ?? others.find((field) => options[field]);
  if (misplaced)
    throw new InputError(`${flagName([misplaced])} is for a cluster; add --venue kubernetes, or leave it out`);
}

/** Many generic faults do not land on a given application, so it fails only if none is admitted. */
async function validateFolder(path: string, options: Options): Promise<void> {
  refuseClusterFlags(options, ['out']);
  const folder = readAppFolder(path);
  const ids = selectIds(candidateIdsOf(folder), options);
  const admitted = await resumeAndPrint(await folderSource(folder, note), ids, options, {
    rowOf: (verdict) => embeddedRow(verdict).map(printable),
    mechanismsOf: (some) => plural(unique(some.map(({ id }) => id.split('/')[0])).length, 'mechanism'),
  });
  if (admitted === 0) exitWith(EXIT.failed);
}

/** Fails if a verdict differs from the record, unless `--write` is given. */
async function validateEmbedded(options: Options): Promise<void> {
  const { apps, pack } = sourceOf(options);
  refuseClusterFlags(options, ['out', 'again']);
  const selected = selectAcross(pack ? [packSource(pack)] : apps.map(catalogueSource), options);
  const count = selected.flatMap(({ ids }) => ids).length;
  const save = options.write === true;

  const status = new StatusLine();
  let done = 0;
  const onVerdict = ({ id }: Verdict): void => {
    const fraction = ++done / count;
    status.update(fraction, () => `${bar(fraction)} ${done}/${count} ${id}`);
  };
  const results = [];
  for (const { source, ids } of selected) {
    const { verdicts, changed } = await admitFaults(source, ids, { resume: false, save, onVerdict }).finally(() =>
      status.clear(),
    );
    results.push(...verdicts.map((each) => ({ app: source.app, ...each, matchesCatalogue: !changed.has(each.id) })));
    if (save) note(`Recorded in ${source.record.path}`);
  }

  const rows = results.map((result) => [result.app, ...embeddedRow(result)]);
  if (options.json) printJson(results);
  else printLines([...table(rows, 4), '', `${admittedOf(results).length} of ${count} admitted`]);
  const stale = results.filter(({ matchesCatalogue }) => !matchesCatalogue);
  if (save || stale.length === 0) return;
  for (const [app, some] of groupBy(stale, (each) => each.app))
    note(`The record of ${app} says otherwise of ${some.map(({ id }) => id).join(', ')}.`);
  note('Use --write to record what was measured.');
  exitWith(EXIT.failed);
}

/** Fails unless every fault is admitted, since the embedded venue has admitted them all. */
async function validateOnCluster(options: Options): Promise<void> {
  const { apps, pack } = sourceOf(options);
  const [app] = apps;
  if (!app || apps.length > 1 || pack)
    throw new InputError("a cluster tries one application's catalogue at a time; give --app NAME, and no pack");
  if (options.write)
    throw new InputError('--write does not go with a cluster: the catalogue is measured on the embedded venue');
  const faults = selectForCluster(app, options, options.allowNodeFaults === true);
  const source = clusterSource(app, faults, clusterOf(options), options.out ?? DEFAULT_OUT);
  const admitted = await resumeAndPrint(source, source.ids, options, {
    rowOf: clusterRow,
    mechanismsOf: (some) => `${mechanismCount(some)} of ${plural(mechanismCount(faults), 'mechanism')}`,
  });
  if (admitted < faults.length) exitWith(EXIT.failed);
}

/** Most applications tolerate some faults, so it fails only if none is admitted. */
async function validateUserApp(path: string, options: Options): Promise<void> {
  if (options.venue === 'embedded' || options.faultpack)
    throw new InputError('an app.yaml is validated on its cluster, and takes no pack');
  const file = readAppFile(path);
  const source = await userAppSource(file, {
    cluster: clusterFor(file, options),
    variables: appVariables(variablesIn(file.spec), '.'),
  });
  const ids = selectIds(source.ids, options);
  if (options.dryrun) {
    const pending = pendingFaults(source, ids, !options.again);
    const summary = `${plural(pending.length, 'fault')} would be tried, one at a time. Nothing has been changed.`;
    return options.json ? printJson(pending) : printLines([...pending, '', summary]);
  }
  const admitted = await resumeAndPrint(source, ids, options, {
    rowOf: userAppRow,
    mechanismsOf: (some) => plural(mechanismCount(some), 'mechanism'),
  });
  if (admitted === 0) exitWith(EXIT.failed);
}

interface Wording<Findings> {
  rowOf(this: void, verdict: Verdict<Findings>): string[];
  mechanismsOf(this: void, admitted: readonly Verdict<Findings>[]): string;
}

/** These trials are slow, so each verdict is saved and printed as it comes. Resolves with the number admitted. */
async function resumeAndPrint<Findings>(
  source: FaultSource<Findings>,
  ids: readonly string[],
  { again, json }: Options,
  { rowOf, mechanismsOf }: Wording<Findings>,
): Promise<number> {
  let done = 0;
  const { verdicts } = await admitFaults(source, ids, {
    resume: !again,
    save: true,
    signal: interruption(),
    onNote: note,
    onStart({ length }) {
      done = ids.length - length;
      note(
        `Still to be tried: ${length} of ${plural(ids.length, 'fault')}; the results are kept in ${source.record.path}`,
      );
    },
    onVerdict: (verdict) => note(`${++done}/${ids.length} ${rowOf(verdict).join(': ')}`),
  });
  const admitted = admittedOf(verdicts);
  const total = `${admitted.length} of ${ids.length} admitted, from ${mechanismsOf(admitted)}`;
  if (json) printJson(verdicts);
  else printLines([...table(verdicts.map(rowOf), 3), '', total]);
  if (verdicts.length < ids.length) {
    note('Stopped early. The same command goes on from here.');
    exitWith(EXIT.failed);
  }
  return admitted.length;
}
