import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { dateMs } from '../../../common/date.ts';
import { MINUTE } from '../../../common/duration.ts';
import { InputError, orElse } from '../../../common/errors.ts';
import type { KubeconfigEntry } from './kubeconfig.ts';

/** Long enough for a person to log in with a browser. */
const RUN_FOR_MS = 2 * MINUTE;
const MAX_STDERR_CHARS = 2000;
const MAX_TEXTS_SHOWN = 100;
const CLUSTER_EXTENSION = 'client.authentication.k8s.io/exec';

const execSchema = z.object({
  apiVersion: z.string().nullish(),
  command: z.string().min(1),
  args: z.array(z.coerce.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string() })).nullish(),
  installHint: z.string().nullish(),
  provideClusterInfo: z.boolean().nullish(),
});

const answerSchema = z.object({
  status: z
    .object({
      token: z.string().nullish(),
      clientCertificateData: z.string().nullish(),
      clientKeyData: z.string().nullish(),
      expirationTimestamp: z.string().nullish(),
    })
    .refine(({ token, clientCertificateData, clientKeyData }) => token || (clientCertificateData && clientKeyData)),
});
type Credential = z.infer<typeof answerSchema>['status'];

/** No credential could be had, so the request was not sent. */
export class CredentialError extends Error {}

/** What plugins have written to stderr. A plugin that is run again and again is shown once. */
const shown = new Set<string>();

/** A kubeconfig's `exec` plugin, such as `aws eks get-token`. Its credential is kept until it expires. */
export class CredentialPlugin {
  readonly #exec: z.infer<typeof execSchema>;
  readonly #command: string;
  readonly #cluster: KubeconfigEntry;
  #kept: Credential | undefined;
  #running: Promise<Credential> | undefined;

  constructor({ fields, folder }: KubeconfigEntry, cluster: KubeconfigEntry) {
    const exec = execSchema.safeParse(fields.exec);
    if (!exec.success)
      throw new InputError(
        `the kubeconfig's user has no valid ${['exec', ...(exec.error.issues[0]?.path ?? [])].join('.')}`,
      );
    const { command } = exec.data;
    this.#exec = exec.data;
    this.#command = basename(command) === command ? command : resolve(folder, command);
    this.#cluster = cluster;
  }

  /** Requests that ask at the same time share one run of the plugin. */
  async credential(): Promise<Credential> {
    const expired = Date.parse(this.#kept?.expirationTimestamp ?? '') <= dateMs();
    if (this.#kept && !expired) return this.#kept;
    this.#running ??= this.#run().finally(() => (this.#running = undefined));
    return (this.#kept = await this.#running);
  }

  #run(): Promise<Credential> {
    const { apiVersion, args, env: variables, installHint, provideClusterInfo } = this.#exec;
    const spec = { interactive: false, ...(provideClusterInfo && { cluster: clusterInfoOf(this.#cluster) }) };
    const env = {
      ...process.env,
      ...Object.fromEntries((variables ?? []).map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
    };
    return new Promise((succeed, reject) => {
      const options = { env, timeout: RUN_FOR_MS, killSignal: 'SIGKILL' } as const;
      const child = execFile(this.#command, args ?? [], options, (error, stdout, stderr) => {
        const fail = (what: string, advice = stderr.trim().slice(-MAX_STDERR_CHARS)): void =>
          reject(new CredentialError(`the credential plugin ${this.#command} ${what}${advice && `: ${advice}`}`));
        if (error?.code === 'ENOENT') return fail('is not installed', installHint?.trim());
        if (error) return fail(error.killed ? 'did not finish' : `failed (${error.code ?? error.signal})`);
        const answer = answerSchema.safeParse(orElse<unknown>(null, () => JSON.parse(stdout)));
        if (answer.success) succeed(answer.data.status);
        else fail('printed no ExecCredential with a token or a certificate');
      });
      child.stdin?.end();
      child.stderr?.on('data', show);
    });
  }
}

/** A plugin may wait for a person to follow what it says, so that is shown at once. */
function show(text: string): void {
  if (shown.has(text)) return;
  if (shown.size === MAX_TEXTS_SHOWN) shown.clear();
  shown.add(text);
  process.stderr.write(text);
}

function clusterInfoOf({
  fields: { extensions, 'certificate-authority': caFile, ...fields },
}: KubeconfigEntry): object {
  const listed = (Array.isArray(extensions) ? extensions : []) as { name?: string; extension?: unknown }[];
  return {
    ...fields,
    ...(typeof caFile === 'string' && caFile && { 'certificate-authority-data': readFileSync(caFile, 'base64') }),
    config: listed.find(({ name }) => name === CLUSTER_EXTENSION)?.extension,
  };
}
