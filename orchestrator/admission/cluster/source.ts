import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { App } from '../../../apps/app.ts';
import { folderOf, sourceHashOf } from '../../../apps/folder.ts';
import { InputError, messageOf, orElse } from '../../../common/errors.ts';
import { PRODUCT_VERSION } from '../../../common/product.ts';
import type { RunConfig } from '../../../config/run-config.ts';
import { type AdmittedFault, catalogueOf } from '../../../faults/catalogue.ts';
import type { FaultSource } from '../driver.ts';
import { type Selection, select } from '../selection.ts';
import type { RecordFile } from '../store.ts';
import { type ClusterFindings, clusterVerdictSchema } from './judge.ts';
import { representativesOf } from './representatives.ts';
import { runTrials } from './rules.ts';

/** Admitted faults of a built-in application, to be tried on a cluster. Their verdicts are recorded in the folder `out`. */
export function clusterSource(
  app: App,
  faults: readonly AdmittedFault[],
  cluster: NonNullable<RunConfig['cluster']>,
  out: string,
): FaultSource<ClusterFindings> {
  const folder = folderOf(app);
  const version = folder ? `${PRODUCT_VERSION}-${sourceHashOf(folder).slice(0, 8)}` : PRODUCT_VERSION;
  const name = `trials-${app.name}-${encodeURIComponent(cluster.context)}-${version}.jsonl`;
  return {
    app: app.name,
    ids: faults.map(({ id }) => id),
    rules: (ids, options) =>
      runTrials(
        app,
        faults.filter(({ id }) => ids.includes(id)),
        { ...options, cluster },
      ),
    record: clusterRecord(join(out, name)),
  };
}

/** The faults to try on a cluster. With no names and no sample, that is one fault of each mechanism. */
export function selectForCluster(app: App, selection: Selection, allowNodeFaults: boolean): AdmittedFault[] {
  const catalogue = catalogueOf(app);
  const isAllowed = ({ touchesNodes }: AdmittedFault): boolean => !touchesNodes || allowNodeFaults;
  if (selection.names.length === 0 && selection.sample === undefined)
    return representativesOf(catalogue).filter(isAllowed);
  const chosen = select(selection.names.length > 0 ? catalogue : catalogue.filter(isAllowed), selection);
  const barred = chosen.find((fault) => !isAllowed(fault));
  if (barred) throw new InputError(`${barred.id} touches nodes; add --allow-node-faults`);
  return chosen;
}

/** JSON lines, one appended for each verdict. A line that a crash cut short is ignored, so its fault is tried again. */
export function clusterRecord(path: string): RecordFile<ClusterFindings> {
  const content = (): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  return {
    path,
    read: () =>
      content()
        .split('\n')
        .flatMap((line) => orElse([], () => [clusterVerdictSchema.parse(JSON.parse(line))])),
    write: (_, latest) => appendFileSync(path, `${JSON.stringify(latest)}\n`),
    prepare() {
      try {
        mkdirSync(dirname(path), { recursive: true });
        // End a line that was cut short, so that the next verdict gets a line to itself.
        appendFileSync(path, /[^\n]$/.test(content()) ? '\n' : '');
      } catch (error) {
        throw new InputError(`cannot write ${path} (${messageOf(error)}); choose another folder with --out`);
      }
    },
  };
}
