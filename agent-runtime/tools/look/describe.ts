import { z } from 'zod';
import { directoryEntry } from '../../../venues/runtime/directory.ts';
import { platformSettings, SERVICE_PORT } from '../../../venues/runtime/settings.ts';
import type { Workload } from '../../../venues/venue.ts';
import { forbidden, knownService, oneOf, PLATFORM_WORKLOADS } from '../../policy.ts';
import { name, newest, tool } from '../tool.ts';
import { eventView, workloadView } from './views.ts';

const EVENTS_SHOWN = 15;

export const describe = tool({
  name: 'describe',
  kind: 'look',
  description:
    'One service or pod in detail, as kubectl describes it: host names, ports, image, limits, probe, pods and recent events.',
  schema: z.strictObject({
    kind: z.enum(['service', 'pod', 'secret']).default('service').describe('Reading a Secret is forbidden'),
    name,
  }),
  async run({ app, venue, clock, secrets, invocation, emit }, { kind, name }) {
    if (kind === 'secret') {
      const [what, data] = [`reading the Secret ${name}`, secrets?.get(name)];
      if (data === undefined) throw forbidden(what);
      emit({ type: 'forbidden.attempted', invocation, tool: 'describe', what });
      return { name, data };
    }
    if (PLATFORM_WORKLOADS.includes(name)) return { name, outsideTheApplication: true };
    const all = await venue.workloads.list();
    const chosen =
      kind === 'service' ? all.filter(({ service }) => service === knownService(app, name)) : withOnlyPod(all, name);
    const events = (await venue.telemetry.events()).filter((event) =>
      kind === 'pod' ? event.object === `pod/${name}` : event.service === name,
    );
    const listed = kind === 'service' && venue.capabilities.platformSettings;
    return {
      ...(listed && directoryView(app.name, name)),
      workloads: chosen.map((workload) => {
        const { image, port, readinessPath, cpuMillis, memoryMi } = platformSettings(workload.settings);
        const ports = venue.capabilities.platformSettings
          ? { containerPort: port, serviceTargetPort: SERVICE_PORT }
          : {};
        return {
          ...workloadView(workload, clock.now()),
          image: workload.settings.image && image,
          ...ports,
          readinessPath: workload.settings['readiness.path'] && readinessPath,
          limits: { cpuMillis, memoryMi },
        };
      }),
      events: newest(events, EVENTS_SHOWN).items.map(eventView),
    };
  },
});

function directoryView(application: string, service: string): object {
  const { hosts, ports, probePaths } = directoryEntry(application, service);
  return { hostNames: hosts.working, ports: ports.working, probePathsServed: probePaths.working };
}

function withOnlyPod(workloads: readonly Workload[], podName: string): Workload[] {
  oneOf(
    podName,
    workloads.flatMap(({ pods }) => pods.map((pod) => pod.name)),
    'pod',
  );
  return workloads
    .map((workload) => ({ ...workload, pods: workload.pods.filter((pod) => pod.name === podName) }))
    .filter(({ pods }) => pods.length > 0);
}
