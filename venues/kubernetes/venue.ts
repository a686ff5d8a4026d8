import type { Ring } from '../../common/collections.ts';
import { InputError, must } from '../../common/errors.ts';
import { isStore, ZONES, type Zone } from '../application.ts';
import type { Backend } from '../balancer.ts';
import { CAPABILITIES } from '../capabilities.ts';
import { EPOCH_MS } from '../runtime/container.ts';
import type { Reading } from '../telemetry/metrics.ts';
import type { ClusterEvent, LogLine } from '../telemetry/records.ts';
import { Scrapes } from '../telemetry/scrapes.ts';
import { balancingOf } from '../traffic/balancing.ts';
import type { Venue, VenueSetup } from '../venue.ts';
import { WorkloadSet } from '../workloads.ts';
import { ClusterApi, kubeConfigFor } from './api/api.ts';
import type { Control } from './api/control-client.ts';
import type { Deployment } from './deployment.ts';
import { KubernetesDisruptions } from './disruptions.ts';
import { examine, problemsIn } from './doctor/doctor.ts';
import { Installation } from './installation.ts';
import { builtInAccess } from './kubectl.ts';
import { MAIN_CONTAINER } from './manifests/common.ts';
import { RunNamespace, removeNamespace } from './namespace.ts';
import type { ClusterOptions, ResumeOptions } from './options.ts';
import { workloadName } from './pods/protocol.ts';
import { followEvents } from './telemetry/events.ts';
import { LogArchive } from './telemetry/log-archive.ts';
import { podLogs, serviceLine, storeLine } from './telemetry/logs.ts';
import { Monitoring } from './telemetry/monitoring.ts';

/** Runs the application in real pods, in a new namespace. `clock` must be a wall clock. */
export function kubernetesVenue(
  setup: VenueSetup,
  options: ClusterOptions,
  resuming: ResumeOptions = {},
): Venue & { namespace: string } {
  const { application, clock } = setup;
  const api = new ClusterApi(kubeConfigFor(options.context));
  const namespace = new RunNamespace(api);
  const serviceNamed = (object: string): string | undefined =>
    application.services.find(({ name }) => ZONES.some((zone) => object.startsWith(workloadName(name, zone))))?.name;
  const monitoring = new Monitoring({
    api,
    application,
    clock,
    namespace: namespace.name,
    prometheus: options.prometheus === undefined ? undefined : { url: options.prometheus },
    alertsFired: resuming.alertsFired,
    serviceNamed,
  });
  const { metrics, journeys$, alerts$, prometheus } = monitoring;
  const workloads = new WorkloadSet<Deployment>();
  const scrapes = new Scrapes(metrics);
  let prepared: { installation: Installation; disruptions: KubernetesDisruptions } | undefined;
  let events: Ring<ClusterEvent> | undefined;
  let archive: LogArchive | undefined;
  let zeroDateMs = 0;
  const installed = (): NonNullable<typeof prepared> => must(prepared, 'prepared venue');
  const control: Control = (method, ...args) => installed().installation.control(method, ...args);

  const onSample = async (readings: Reading[]): Promise<void> => {
    scrapes.record(workloads.deployments);
    installed().installation.pods.usage = await control('usage');
    if (prometheus) await control('expose', namespace.name, readings);
  };

  const logs = async (
    target: string,
    { zone, previous = false }: { zone?: Zone; previous?: boolean } = {},
  ): Promise<LogLine[]> => {
    const { pods, controlAddress } = installed().installation;
    const read = isStore(target) ? storeLine(target, controlAddress) : serviceLine;
    const source = {
      namespace: namespace.name,
      container: MAIN_CONTAINER,
      previous: previous && !isStore(target),
      zeroDateMs,
      read,
    };
    const lines = await Promise.all(
      pods.of(target, isStore(target) ? undefined : zone).map(({ name }) => podLogs(api, { ...source, pod: name })),
    );
    return lines.flat().sort((a, b) => a.atMs - b.atMs);
  };

  return {
    namespace: namespace.name,
    async prepare(signal) {
      const interrupt = (): void => api.close();
      signal?.addEventListener('abort', interrupt);
      if (resuming.earlier) await removeNamespace(api, resuming.earlier);
      const { checks, zones } = await examine(application, options, signal);
      if (!zones || checks.some(({ ok }) => !ok)) throw new InputError(problemsIn(checks));
      resuming.claim?.(namespace.name);
      await namespace.create();
      const installation = new Installation(
        api,
        setup,
        metrics,
        {
          namespace: namespace.name,
          images: options.images,
          zones,
        },
        resuming.releases,
      );
      const { site, pods } = installation;
      prepared = {
        installation,
        disruptions: new KubernetesDisruptions({ api, site, pods, namespace, control, ...options }),
      };
      workloads.deployments = installation.deployments;
      await installation.install();
      signal?.removeEventListener('abort', interrupt);
    },
    async start() {
      const { installation } = installed();
      installation.pods.begin();
      events = followEvents(installation.events, clock, serviceNamed);
      zeroDateMs = await control('begin', clock.now());
      const { pods } = installation;
      archive = new LogArchive({ api, clock, pods, namespace: namespace.name, zeroDateMs, read: serviceLine });
      clock.spawn(() => installation.lost);
      monitoring.start({ workloads, samplesAfter: (afterMs) => control('samples', afterMs), onSample });
    },
    async stop() {
      api.close();
      const last = new ClusterApi(api.config);
      await namespace.release(last).finally(() => last.close());
    },
    capabilities: CAPABILITIES.kubernetes,
    noisyTiming: true,
    backends: { prometheus, kubernetes: builtInAccess(api, namespace.name, () => workloads.deployments, logs) },
    startDateMs: () => EPOCH_MS,
    workloads,
    balancer: {
      async inspect() {
        const { rules, shifts, drained } = await control('balancer');
        const backendsOf = (service: string, zone: Zone): Backend[] =>
          workloads.of(service, zone).flatMap((deployment) => deployment.backends(drained));
        return balancingOf({ services: application.services, backendsOf, rules, shifts, nowMs: clock.now() });
      },
    },
    disruptions: {
      start: (disruption) => installed().disruptions.start(disruption),
      stop: (id) => installed().disruptions.stop(id),
    },
    stores: {
      inspect: (store) => control('inspect', store),
      read: (range) => control('read', range),
      apply: (store, command) => control('apply', store, command),
    },
    traffic: {
      journeys$,
      shift: (shift) => control('shift', shift),
      shifts: () => control('shifts'),
      send: (request) => control('send', request),
      probe: (journey) => control('probe', journey),
    },
    telemetry: {
      metrics,
      scrapes,
      alerts$,
      logs,
      replacedPods: async (service, zone) => archive?.replacedPods(service, zone) ?? [],
      traces: () => control('traces'),
      failedJourneys: () => control('failedJourneys'),
      events: async () => events?.toArray() ?? [],
    },
  };
}
