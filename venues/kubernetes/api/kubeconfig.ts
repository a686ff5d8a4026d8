import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../../../common/errors.ts';
import { readAtMost } from '../../../common/read-file.ts';
import { suggest } from '../../../common/suggest.ts';

/** Reads kubeconfig files by kubectl's rules: a missing or empty file is skipped, and the first entry of a name wins. */

const MAX_KUBECONFIG_MIB = 16;
const PATH_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile', 'token-file'];

const fields = z.record(z.string(), z.unknown()).nullish();
const entries = z
  .array(z.object({ name: z.coerce.string(), context: fields, cluster: fields, user: fields }))
  .nullish();
const fileSchema = z.object({ contexts: entries, clusters: entries, users: entries }).nullish();

/** An entry's fields, with its paths made absolute. `folder` is that of its file. */
export interface KubeconfigEntry {
  fields: Record<string, unknown>;
  folder: string;
}

interface KubeconfigFile {
  content: z.infer<typeof fileSchema>;
  folder: string;
}

/** The files that exist, in the order of their precedence. */
export function kubeconfigPaths(): string[] {
  const { KUBECONFIG } = process.env;
  return (KUBECONFIG ? KUBECONFIG.split(delimiter) : [join(homedir(), '.kube', 'config')]).filter(existsSync);
}

/** The cluster and the user of the named context. */
export function readContext(
  paths: readonly string[],
  name: string,
): { cluster: KubeconfigEntry; user: KubeconfigEntry | undefined } {
  const files = paths.map(readFile);
  const known = files.flatMap(({ content }) => content?.contexts ?? []).map((each) => each.name);
  if (known.length === 0)
    throw new InputError('no kubeconfig with a context was found; set KUBECONFIG, as for kubectl');
  const context = entryOf(files, 'context', name);
  if (!context) throw new InputError(`the kubeconfig has no context "${name}"; ${suggest(name, known)}`);
  const cluster = entryOf(files, 'cluster', context.fields.cluster);
  if (!cluster) throw new InputError(`the context "${name}" names a cluster that the kubeconfig lacks`);
  return { cluster, user: entryOf(files, 'user', context.fields.user) };
}

function readFile(path: string): KubeconfigFile {
  try {
    // The files are read again whenever the credentials are refused.
    if (statSync(path).isFIFO()) throw new Error('is a pipe, which can be read only once; save it as a file');
    const bytes = readAtMost(path, MAX_KUBECONFIG_MIB * 2 ** 20);
    if (!bytes) throw new Error(`is over ${MAX_KUBECONFIG_MIB} MiB`);
    return { content: contentOf(bytes.toString()), folder: dirname(resolve(path)) };
  } catch (error) {
    // The lines after the first quote the file, which holds secrets.
    throw new InputError(`cannot read the kubeconfig: ${path} ${messageOf(error).split('\n')[0]}`);
  }
}

function contentOf(text: string): KubeconfigFile['content'] {
  const parsed = fileSchema.safeParse(parse(text, { uniqueKeys: false, merge: true, logLevel: 'error' }));
  if (parsed.success) return parsed.data;
  throw new Error(`is not one: ${z.core.toDotPath(parsed.error.issues[0]?.path ?? []) || 'it'} has the wrong type`);
}

function entryOf(
  files: readonly KubeconfigFile[],
  kind: 'context' | 'cluster' | 'user',
  name: unknown,
): KubeconfigEntry | undefined {
  for (const { content, folder } of files) {
    const entry = content?.[`${kind}s`]?.find((each) => each.name === String(name));
    if (!entry) continue;
    const absolute = Object.entries(entry[kind] ?? {}).map(([field, value]): [string, unknown] => [
      field,
      PATH_FIELDS.includes(field) && typeof value === 'string' && value ? resolve(folder, value) : value,
    ]);
    return { fields: Object.fromEntries(absolute), folder };
  }
  return undefined;
}
