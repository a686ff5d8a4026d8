import type { Clock } from '../../common/clock.ts';
import type { Ring } from '../../common/collections.ts';
import { SECOND } from '../../common/duration.ts';
import { InputError, must } from '../../common/errors.ts';
import { type Application } from '../application.ts';
import { CAPABILITIES } from '../capabilities.ts';
import { ClusterApi, kubeConfigFor } from '../kubernetes/api/api.ts';
import { nameOf } from '../kubernetes/api/objects.ts';
import { problemsIn } from '../kubernetes/doctor/doctor.ts';
import { RunNamespace, removeNamespace } from '../kubernetes/namespace.ts';
import type { ClusterOptions, ResumeOptions } from '../kubernetes/options.ts';
import type { Caller } from '../kubernetes/pods/rpc.ts';
import { followEvents } from '../kubernetes/telemetry/events.ts';
import { LogArchive } from '../kubernetes/telemetry/log-archive.ts';
import { anyLine, podLogs } from '../kubernetes/telemetry/logs.ts';
import { Monitoring } from '../kubernetes/telemetry/monitoring.ts';
import type { Settings } from '../runtime/settings.ts';
import type { ClusterEvent } from '../telemetry/records.ts';
import type { Venue } from '../venue.ts';
import { WorkloadSet } from '../workloads.ts';
import { claimNamespace, releaseNamespace } from './claim.ts';
import { ClaimedNamespace } from './claimed-namespace.ts';
import { examineUserApp } from './doctor.ts';
import { takeInventory } from './inventory.ts';
import { userAppAccess } from './kubectl.ts';
import { PodKiller } from './pod-killer.ts';
import { settingsOfBindings } from './settings.ts';
import type { UserAppSpec } from './spec.ts';
import { closeAndRestore, type Restoration, restorationLines, restore } from './undo.ts';
import type { WatchdogApi } from './watchdog/protocol.ts';
import { startWatchdog } from './watchdog/start.ts';
import type { UserWorkload } from './workload.ts';

const HEALTH_ATTEMPTS = 5;

export interface UserAppSetup {
  application: Application;
  /** The app.yaml, with its variables filled in. */
  spec: UserAppSpec;
  clock: Clock;
  seed: number;
  note(this: void, text: string): void;
  onRestored(this: void, restoration: Restoration): void;
}

export interface UserAppVenue extends Venue {
  /** Each service's settings as the run found them. They are known once `prepare` has resolved. */
  knownGood(): Map<string, Settings>;
}

/** A user's application, in the user's namespace. All that a run changes there is put back when it stops. */
export function userAppVenue(setup: UserAppSetup, options: ClusterOptions, resuming: ResumeOptions = {}): UserAppVenue {
  const { application, spec, clock, seed, note } = setup;
  const api = new ClusterApi(kubeConfigFor(options.context));
  const runNamespace = new RunNamespace(api);
  const workloads = new WorkloadSet<UserWorkload>();
  const monitoring = new Monitoring({
    api,
    application,
    clock,
    namespace: spec.namespace,
    prometheus: spec.prometheus,
    alertsFired: resuming.alertsFired,
    serviceNamed: (name) => claimed().hosts[name] ?? claimed().namedAfter(name)?.service,
  });
  let claimedNamespace: ClaimedNamespace | undefined;
  let running: { watchdog: Caller<WatchdogApi>; killer: PodKiller; lost: Promise<unknown> } | undefined;
  let events: Ring<ClusterEvent> | undefined;
  let archive: LogArchive | undefined;
  let zeroDateMs = 0;
  const claimed = (): ClaimedNamespace => must(claimedNamespace, 'prepared venue');
  const watchdog: Caller<WatchdogApi> = (method, ...args) => must(running, 'watchdog').watchdog(method, ...args);
  const lacking = (what: string) => (): Promise<never> => Promise.reject(new Error(`${spec.name} has no ${what}`));
  const lackingStores = lacking('stores that the harness knows');

  /** No fault can be judged on a system that is already failing. */
  const requireHealth = async (): Promise<void> => {
    for (const { name } of spec.journeys) {
      for (let attempt = 1; ; attempt++) {
        const { outcome, detail } = await watchdog('probe', name);
        if (outcome === 'ok') break;
        if (attempt === HEALTH_ATTEMPTS)
          throw new InputError(`the journey ${name} is not well before any fault: ${detail}`);
        await clock.sleep(2 * SECOND);
      }
    }
  };

  return {
    async prepare(signal) {
      const interrupt = (): void => api.close();
      signal?.addEventListener('abort', interrupt);
      if (resuming.earlier) await removeNamespace(api, resuming.earlier);
      const checks = await examineUserApp(spec, options.context, { justRestored: resuming.earlier !== undefined });
      if (checks.some(({ ok }) => !ok)) throw new InputError(problemsIn(checks));
      for (const { warning, detail } of checks) if (warning) note(`Warning: ${detail}`);
      resuming.claim?.(runNamespace.name);
      const owner = { name: runNamespace.name, uid: await runNamespace.create(spec.namespace) };
      const found = await takeInventory(api.rest, spec.namespace);
      const taken = new ClaimedNamespace(
        { api, spec, runNamespace: runNamespace.name, clock, metrics: monitoring.metrics, note },
        found,
      );
      await taken.undoLog.open();
      await claimNamespace(api, spec.namespace, owner, taken.refs);
      claimedNamespace = taken;
      workloads.deployments = taken.userWorkloads;
      const lost = taken.follow();
      lost.catch(() => undefined);
      const serviceOf = (pod: Parameters<ClaimedNamespace['workloadOf']>[0]): string | undefined =>
        taken.workloadOf(pod)?.service;
      running = {
        lost,
        killer: new PodKiller({ rest: api.rest, namespace: spec.namespace, clock, pods: taken.podMirror, serviceOf }),
        watchdog: await startWatchdog(
          api,
          owner,
          { spec, seed, runNamespace: runNamespace.name, hosts: taken.hosts },
          options.images.node,
        ),
      };
      await requireHealth();
      signal?.removeEventListener('abort', interrupt);
    },
    knownGood: () =>
      new Map(claimed().userWorkloads.map(({ service, bindings }) => [service, settingsOfBindings(bindings)])),
    async start() {
      claimed().pods.begin();
      events = followEvents(claimed().events, clock, (name) => claimed().namedAfter(name)?.service);
      zeroDateMs = await watchdog('begin', clock.now());
      const { pods } = claimed();
      archive = new LogArchive({ api, clock, pods, namespace: spec.namespace, zeroDateMs, read: anyLine });
      clock.spawn(() => must(running, 'watchdog').lost);
      monitoring.start({ workloads, samplesAfter: (afterMs) => watchdog('samples', afterMs) });
    },
    async stop() {
      api.close();
      runNamespace.abandon();
      const last = new ClusterApi(api.config);
      try {
        if (claimedNamespace) {
          await claimedNamespace.undoLog.close();
          // Someone may have deleted the run's namespace, and the record with it.
          const restoration =
            (await closeAndRestore(last.rest, runNamespace.name)) ??
            (await restore(last.rest, claimedNamespace.undoLog.undo));
          setup.onRestored(restoration);
          for (const line of restorationLines(restoration)) note(line);
          if (restoration.failures.length > 0) throw new Error(`not all of ${spec.namespace} could be put back`);
          await releaseNamespace(last, spec.namespace, runNamespace.name);
        }
        await runNamespace.release(last);
      } finally {
        last.close();
      }
    },
    capabilities: CAPABILITIES['user-app'],
    noisyTiming: true,
    // A user's application lives by the cluster's calendar. Only briefings show it, and they are not in the evidence.
    startDateMs: () => Math.round(zeroDateMs),
    workloads,
    balancer: { inspect: lacking('load balancer that the harness knows') },
    backends: { prometheus: monitoring.prometheus, kubernetes: userAppAccess(api, spec.namespace, claimed) },
    disruptions: {
      start: (disruption) => must(running, 'watchdog').killer.start(disruption),
      stop: (id) => must(running, 'watchdog').killer.stop(id),
    },
    stores: { inspect: lackingStores, read: lackingStores, apply: lackingStores },
    traffic: {
      journeys$: monitoring.journeys$,
      shift: lacking('zones'),
      shifts: async () => [],
      probe: ({ journey }) => watchdog('probe', journey),
      async send({ service, route, input }) {
        const [first] = claimed().userWorkloads.find((each) => each.service === service)?.parts.services ?? [];
        if (!first) return { status: 503, body: `${service} has no Service of its own`, durationMs: 0 };
        const url = new URL(`http://${nameOf(first)}:${first.spec?.ports?.[0]?.port}/${route}`);
        for (const [name, value] of Object.entries(input as object)) url.searchParams.append(name, String(value));
        return watchdog('get', url.href);
      },
    },
    telemetry: {
      metrics: monitoring.metrics,
      alerts$: monitoring.alerts$,
      async logs(target, { previous = false } = {}) {
        const container = claimed().userWorkloads.find(({ service }) => service === target)?.container;
        const source = { namespace: spec.namespace, container, previous, zeroDateMs, read: anyLine };
        const lines = await Promise.all(
          claimed()
            .pods.of(target)
            .map(({ name }) => podLogs(api, { ...source, pod: name })),
        );
        return lines.flat().sort((a, b) => a.atMs - b.atMs);
      },
      failedJourneys: async () => [],
      replacedPods: async (service) => archive?.replacedPods(service) ?? [],
      traces: async () => [],
      events: async () => events?.toArray() ?? [],
    },
  };
}
