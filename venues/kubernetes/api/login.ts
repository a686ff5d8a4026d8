import { readFileSync } from 'node:fs';
import { KubeConfig } from '@kubernetes/client-node';
import { InputError, messageOf, orElse } from '../../../common/errors.ts';
import { proxyFor } from '../../../common/proxy.ts';
import { CredentialError, CredentialPlugin } from './credential-plugin.ts';
import { kubeconfigPaths, readContext } from './kubeconfig.ts';

/** The client library's name for the service account of the pod that it runs in. */
const IN_CLUSTER = 'inClusterContext';

type RequestOptions = Parameters<KubeConfig['applyToHTTPSOptions']>[0];

/** One context of the kubeconfig, with credentials that can be renewed. */
export class Login extends KubeConfig {
  /** Whether the server has ever taken this user's credentials. */
  hasWorked = false;
  /** How often the credentials have been renewed. */
  renewals = 0;
  readonly #paths = kubeconfigPaths();
  readonly #context: string;
  #plugin: CredentialPlugin | undefined;
  #tokenFile: string | undefined;

  constructor(context: string) {
    super();
    this.#context = context;
    this.addAuthenticator({ isAuthProvider: () => true, applyAuthentication: (_, options) => this.#sign(options) });
    if (context === IN_CLUSTER && this.#paths.length === 0 && process.env.KUBERNETES_SERVICE_HOST)
      this.loadFromCluster();
    else this.#load();
  }

  /**
   * Reads the user's entry again, since a login command may have rewritten it, and forgets the plugin's credential.
   * `renewals` is the count when the refused request was sent, so that many refusals lead to one renewal.
   */
  renew(renewals: number): void {
    if (renewals !== this.renewals) return;
    this.renewals++;
    const { clusters } = this;
    // A file that is being written may not load, and the next refusal reads it again.
    orElse(undefined, () => this.#load());
    this.clusters = clusters;
  }

  #load(): void {
    const name = this.#context;
    const { cluster, user } = readContext(this.#paths, name);
    const { server, 'proxy-url': proxy } = cluster.fields;
    if (typeof server !== 'string' || !URL.canParse(server))
      throw new InputError(`the cluster of the context "${name}" has no URL as its server`);
    // The library runs a plugin for each waiting request, cannot renew its credential, and does not know `tokenFile`.
    const { exec, tokenFile, ...fields } = user?.fields ?? {};
    const plugin = user && exec ? new CredentialPlugin(user, cluster) : undefined;
    this.loadFromString(
      JSON.stringify({
        'current-context': name,
        contexts: [{ name, context: { cluster: name, user: name } }],
        clusters: [{ name, cluster: { ...cluster.fields, 'proxy-url': proxy || proxyFor(new URL(server)) } }],
        users: [{ name, user: fields }],
      }),
    );
    this.#plugin = plugin;
    this.#tokenFile = typeof tokenFile === 'string' ? tokenFile : undefined;
  }

  async #sign(options: RequestOptions): Promise<void> {
    const credential = this.#tokenFile ? { token: tokenIn(this.#tokenFile) } : await this.#plugin?.credential();
    if (credential?.token)
      options.headers = Object.assign(options.headers ?? {}, { Authorization: `Bearer ${credential.token}` });
    if (credential && 'clientKeyData' in credential && credential.clientKeyData)
      Object.assign(options, { cert: credential.clientCertificateData, key: credential.clientKeyData });
  }
}

function tokenIn(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new CredentialError(`the kubeconfig's tokenFile cannot be read: ${messageOf(error)}`);
  }
}
