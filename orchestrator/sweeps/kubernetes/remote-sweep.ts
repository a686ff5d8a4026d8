import { existsSync, renameSync } from 'node:fs';
import type { V1Job, V1Pod, V1Secret } from '@kubernetes/client-node';
import { readBundle } from '../../../bundles/read.ts';
import { remove, writeAtomically } from '../../../common/disk.ts';
import { MINUTE } from '../../../common/duration.ts';
import { InputError, messageOf } from '../../../common/errors.ts';
import { type ClusterApi, type Named, named } from '../../../venues/kubernetes/api/api.ts';
import { controlClient } from '../../../venues/kubernetes/api/control-client.ts';
import { until } from '../../../venues/kubernetes/api/until.ts';
import { NAME_LABEL } from '../../../venues/kubernetes/labels.ts';
import { mainContainerOf, SECRET } from '../../../venues/kubernetes/manifests/common.ts';
import { CONTROL } from '../../../venues/kubernetes/pods/protocol.ts';
import type { Caller } from '../../../venues/kubernetes/pods/rpc.ts';
import { aheadOf, isOver, type JobSummary } from '../../jobs/job.ts';
import { conclude } from '../../runs/conclusion.ts';
import { bundlePathOf, readSavedRun } from '../../runs/saved-run.ts';
import type { SweepLimits } from '../../runs/sweep-limits.ts';
import { identityOf } from '../cells.ts';
import { WORKER } from './manifests.ts';
import type { HubApi } from './protocol.ts';
import { unpackRun } from './run-archive.ts';

const READY_WITHIN_MS = 10 * MINUTE;
const NO_IMAGE = ['ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];

/** The sweep process's client for the hub and the Job in its namespace. */
export class RemoteSweep {
  readonly hub: Caller<HubApi>;
  readonly #api: ClusterApi;
  readonly #namespace: string;
  readonly #limits: SweepLimits;
  /** By cell: its folder's `saves` when it was last fetched, and why its bundle was turned down. */
  readonly #fetched = new Map<number, number>();
  readonly #refusals = new Map<number, string>();

  constructor(api: ClusterApi, namespace: string, token: string, limits: SweepLimits) {
    this.hub = controlClient<HubApi>(api, namespace, token, { idempotent: true });
    this.#api = api;
    this.#namespace = namespace;
    this.#limits = limits;
  }

  /** Connects to a sweep that an earlier process started, if its hub is still running. */
  static async find(api: ClusterApi, namespace: string, limits: SweepLimits): Promise<RemoteSweep | undefined> {
    const token = (await api.read<V1Secret>(named('Secret', SECRET, namespace)))?.data?.TOKEN;
    const hub = await api.read<V1Pod>(named('Pod', CONTROL, namespace));
    const alive = hub?.status?.phase === 'Running' && !hub.metadata?.deletionTimestamp;
    return token && alive
      ? new RemoteSweep(api, namespace, Buffer.from(token, 'base64').toString(), limits)
      : undefined;
  }

  async awaitHub(signal: AbortSignal): Promise<void> {
    await until(
      'the hub of the sweep to be ready',
      READY_WITHIN_MS,
      async () => (signal.throwIfAborted(), this.#hubIsReady()),
    );
  }

  /**
   * Returns the cells' states, and downloads their spending, folders and bundles where those are new. A bundle waits for
   * the earlier seeds unless this is the `last` poll.
   */
  async poll(paths: readonly string[], last = false): Promise<JobSummary[]> {
    await this.#hubIsReady();
    await this.#reportGivenUp();
    const cells = await this.hub('cells');
    const jobs: JobSummary[] = [];
    this.#limits.raise(await this.hub('spending'));
    for (const [index, { saves, ...cell }] of cells.entries()) {
      // The hub is not trusted to say where files are written.
      if (!paths.includes(cell.path)) continue;
      const isNew = !existsSync(bundlePathOf(cell.path));
      const waits = !last && cell.state === 'finished' && aheadOf(cell, jobs).length > 0;
      if (isNew && cell.state === 'finished' && !waits && !this.#refusals.has(index))
        await this.#fetchBundle(index, cell.path);
      else if (isNew && !isOver(cell) && saves > (this.#fetched.get(index) ?? 1)) {
        unpackRun(await this.hub('get', 'folder', index), cell.path);
        this.#fetched.set(index, saves);
      }
      const detail = this.#refusals.get(index);
      jobs.push(detail ? { ...cell, state: 'failed', detail } : waits ? { ...cell, state: 'queued' } : cell);
    }
    return jobs;
  }

  /** Ends the workers, which save their runs as they go. */
  async halt(): Promise<void> {
    const [api, namespace] = [this.#api, this.#namespace];
    const job = await api.read<V1Job>(this.#job);
    if (job && !job.status?.conditions?.some(({ type }) => type === 'Complete' || type === 'Failed'))
      await api.merge(this.#job, { spec: { suspend: true } });
    await until('the workers to end', 3 * MINUTE, async () => {
      const labelSelector = `${NAME_LABEL}=${WORKER}`;
      const { items } = await api.request('list pods', () => api.core.listNamespacedPod({ namespace, labelSelector }));
      return items.every(({ status }) => status?.phase === 'Succeeded' || status?.phase === 'Failed');
    });
  }

  get #job(): Named {
    return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: WORKER, namespace: this.#namespace } };
  }

  /** Rejects if the hub can never become ready. */
  async #hubIsReady(): Promise<boolean> {
    const pod = await this.#api.read<V1Pod>(named('Pod', CONTROL, this.#namespace));
    const { state, ready = false, image } = mainContainerOf(pod) ?? {};
    if (NO_IMAGE.includes(state?.waiting?.reason ?? ''))
      throw new InputError(`the cluster cannot pull ${image} (${state?.waiting?.reason}); check --worker-image`);
    if (pod && !state?.terminated && pod.status?.phase !== 'Failed') return ready;
    const why = pod ? (state?.terminated?.message ?? pod.status?.message ?? 'it has ended') : 'it was deleted';
    throw new Error(`the hub of the sweep is gone: ${why}\nwhat has been downloaded is kept; run the sweep again`);
  }

  /** Marks as failed the cells that Kubernetes has stopped retrying, since a killed worker cannot report that. */
  async #reportGivenUp(): Promise<void> {
    const failed = (await this.#api.read<V1Job>(this.#job))?.status?.failedIndexes;
    if (!failed) return;
    const ranges = failed.split(',').map((range) => range.split('-').map(Number));
    for (const [index, cell] of (await this.hub('cells')).entries()) {
      const givenUp = ranges.some(([from = 0, to = from]) => from <= index && index <= to);
      if (givenUp && !isOver(cell) && cell.state !== 'paused')
        await this.hub('report', index, {
          state: 'failed',
          detail: `its pod failed at every try${cell.detail ? `: ${cell.detail}` : ''}`,
        });
    }
  }

  /** Downloads a bundle. It replaces the run's folder only if it verifies and is of the run that was asked for. */
  async #fetchBundle(index: number, path: string): Promise<void> {
    const arriving = `${bundlePathOf(path)}.arriving`;
    writeAtomically(arriving, Buffer.from(await this.hub('get', 'bundle', index), 'base64'));
    try {
      const { config } = readBundle(arriving).manifest;
      if (identityOf(config) !== identityOf(readSavedRun(path).publicConfig)) throw new Error('it is of another run');
    } catch (error) {
      this.#refusals.set(index, `its bundle was turned down: ${messageOf(error)}`);
      return remove(arriving);
    }
    renameSync(arriving, bundlePathOf(path));
    remove(path);
    conclude(bundlePathOf(path));
  }
}
