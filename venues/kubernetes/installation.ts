import { randomBytes } from 'node:crypto';
import type { CoreV1Event, V1Pod } from '@kubernetes/client-node';
import { MINUTE } from '../../common/duration.ts';
import { messageOf } from '../../common/errors.ts';
import { ZONES } from '../application.ts';
import type { MetricStore } from '../telemetry/metrics.ts';
import type { VenueSetup } from '../venue.ts';
import type { ClusterApi } from './api/api.ts';
import { type Control, controlClient } from './api/control-client.ts';
import { Mirror } from './api/mirror.ts';
import { until } from './api/until.ts';
import { Deployment, type DeploymentDeps } from './deployment.ts';
import { type ManifestContext, mainContainerOf } from './manifests/common.ts';
import { PLATFORM_REQUESTS, platformOf } from './manifests/platform.ts';
import { runtimeConfigMaps } from './manifests/runtime.ts';
import { PodWatch } from './pod-watch.ts';
import { CONTROL } from './pods/protocol.ts';

const READY_WITHIN_MS = 5 * MINUTE;
const PLATFORM = Object.keys(PLATFORM_REQUESTS);

/** The application in its namespace: every object that it needs, and the watches on them. */
export class Installation implements DeploymentDeps {
  readonly api: ClusterApi;
  readonly application: VenueSetup['application'];
  readonly clock: VenueSetup['clock'];
  readonly metrics: MetricStore;
  readonly site: ManifestContext;
  readonly control: Control;
  readonly pods: PodWatch;
  readonly events: Mirror<CoreV1Event>;
  readonly deployments: Deployment[];
  /**
   * Rejects when the run's evidence can no longer be trusted: the cluster stayed unreachable, or a platform pod has
   * ended.
   */
  readonly lost: Promise<never>;
  readonly #setup: VenueSetup;
  readonly #token = randomBytes(24).toString('hex');
  readonly #podMirror: Mirror<V1Pod>;
  #lose: (error: unknown) => void = () => undefined;

  constructor(
    api: ClusterApi,
    setup: VenueSetup,
    metrics: MetricStore,
    site: Omit<ManifestContext, 'runtime'>,
    releases = setup.releases,
  ) {
    const { namespace } = site;
    const path = `/api/v1/namespaces/${namespace}`;
    this.api = api;
    this.application = setup.application;
    this.clock = setup.clock;
    this.metrics = metrics;
    this.site = { ...site, runtime: [] };
    this.#setup = setup;
    this.control = controlClient(api, namespace, this.#token);
    this.#podMirror = new Mirror(api, `${path}/pods`, () => api.core.listNamespacedPod({ namespace }));
    this.events = new Mirror(api, `${path}/events`, () => api.core.listNamespacedEvent({ namespace }));
    this.pods = new PodWatch(this.#podMirror, setup.clock, metrics);
    this.deployments = [...releases].flatMap(([service, release]) =>
      ZONES.map((zone) => new Deployment(this, service, zone, release)),
    );
    this.lost = new Promise((_, reject) => (this.#lose = reject));
    this.lost.catch(() => undefined);
    this.#podMirror.changes$.subscribe((pod) => this.#guard(pod));
  }

  get controlAddress(): string | undefined {
    return this.#podMirror.items.find(({ metadata }) => metadata?.name === CONTROL)?.status?.podIP;
  }

  /** Resolves once every pod is ready. */
  async install(): Promise<void> {
    const { api, site } = this;
    for (const mirror of [this.#podMirror, this.events]) mirror.follow().catch(this.#lose);
    const runtime = await runtimeConfigMaps(site.namespace, this.application);
    site.runtime = runtime.map(({ metadata }) => metadata?.name ?? '');
    for (const object of [...runtime, ...platformOf(site, this.#setup, this.#token)]) await api.apply(object);
    await this.#ready(() => PLATFORM.every((name) => this.pods.of(name)[0]?.ready));
    await Promise.all(this.deployments.map((deployment) => deployment.create()));
    await this.#ready(() => this.deployments.every(({ ready }) => ready));
    await this.#warmUp();
  }

  /** Sends a probe's journeys, which leave no trace, through every pod, so that the first users find them warm. */
  async #warmUp(): Promise<void> {
    const { application, control } = this;
    for (const [key, { name: journey, through }] of application.journeys.entries()) {
      await Promise.all(
        through.flatMap((target) => ZONES.map((zone) => control('probe', { target, journey, zone, key }))),
      );
    }
  }

  async #ready(holds: () => boolean): Promise<void> {
    const ask = (): boolean => (this.api.signal.throwIfAborted(), holds());
    await Promise.race([
      this.lost,
      until('the pods to be ready', READY_WITHIN_MS, ask).catch((error: unknown) => {
        const warnings = this.events.items.filter(({ type }) => type === 'Warning').slice(-5);
        throw new Error(
          [
            messageOf(error),
            ...warnings.map(({ involvedObject, message }) => `${involvedObject.name}: ${message}`),
          ].join('\n'),
        );
      }),
    ]);
  }

  #guard(pod: V1Pod): void {
    const name = pod.metadata?.name ?? '';
    if (!PLATFORM.includes(name)) return;
    const ended = mainContainerOf(pod)?.state?.terminated;
    const deleted = pod.metadata?.deletionTimestamp || !this.#podMirror.has(pod);
    const why = deleted
      ? 'it was deleted'
      : (pod.status?.message ?? (ended && `${ended.reason}, exit code ${ended.exitCode}`));
    if (deleted || ended || pod.status?.phase === 'Failed')
      this.#lose(new Error(`the pod ${name} has ended (${why}), and the run's state with it`));
  }
}
