import { existsSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { draftApp } from '../../config/app-draft.ts';
import { objectName } from '../../config/app-file.ts';
import { isAppFile } from '../../config/app-source.ts';
import { clusterFields, clusterOf } from '../../config/cluster-options.ts';
import { text } from '../../config/fields.ts';
import { readManifests } from '../../config/manifests-file.ts';
import { checkedFlags } from '../../config/problems.ts';
import { printable } from '../../reports/text.ts';
import type { Guess, NamespaceContents } from '../../venues/user-app/guess/guess.ts';
import { readNamespace } from '../../venues/user-app/read-namespace.ts';
import { OPT_IN } from '../../venues/user-app/spec.ts';
import { printJson, printLines } from '../exit.ts';
import { writeOutput } from '../output.ts';

const MAX_NAMES_SHOWN = 6;

const flagsSchema = z.object({
  context: clusterFields.context,
  namespace: objectName.optional(),
  manifests: text('a file', 4096).optional(),
  out: text('a file', 4096).refine(isAppFile, 'must end in .yaml'),
  force: z.boolean().optional(),
  json: z.boolean().optional(),
});

export async function appImport(flags: unknown): Promise<void> {
  const { context, manifests, out, force, json, ...options } = checkedFlags(flagsSchema, flags);
  if (existsSync(out) && !force) throw new InputError(`${out} exists; name another file with --out, or add --force`);
  const contents = manifests
    ? readManifests(manifests, options.namespace)
    : await fromCluster(context, options.namespace);
  const { namespace } = contents;
  const draft = draftApp(contents, context);
  writeOutput(out, draft.text);
  if (json) return printJson({ file: out, namespace, ...draft.guess });
  printLines([
    ...summaryOf(draft.guess, out),
    'Review the file and write its journeys. Then:',
    `  kubectl label namespace ${namespace} ${OPT_IN.label}=${OPT_IN.value}`,
    `  marathon faults validate --app ${out}`,
  ]);
}

function fromCluster(context: string | undefined, namespace: string | undefined): Promise<NamespaceContents> {
  if (namespace === undefined) throw new InputError('give --context and --namespace, or --manifests');
  return readNamespace(clusterOf({ context }).context, namespace);
}

function summaryOf({ workloads, entry, weak }: Guess, out: string): string[] {
  const excluded = workloads.flatMap(({ name, excludedAs }) => (excludedAs ? `${name} (${excludedAs})` : []));
  return [
    `Wrote ${out}, with ${plural(workloads.length, 'workload')}. The entry is ${entry}.`,
    ...(excluded.length > 0 ? [`Excluded: ${excluded.join(', ')}.`] : []),
    ...(weak.length > 0 ? [`${plural(weak.length, 'guess is', 'guesses are')} weak, and marked in the file:`] : []),
    ...weak.map(({ field, workloads: names, reason }) => `  ${field}${listed(names)}: ${printable(reason)}`),
  ];
}

function listed(names: readonly string[]): string {
  const more = names.length > MAX_NAMES_SHOWN ? ` and ${names.length - MAX_NAMES_SHOWN} more` : '';
  return names.length === 0 ? '' : ` (${names.slice(0, MAX_NAMES_SHOWN).join(', ')}${more})`;
}
