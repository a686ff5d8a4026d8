import type { V1ConfigMap, V1Container, V1Service } from '@kubernetes/client-node';
import { type ApiObject, nameOf, type Ref } from '../kubernetes/api/objects.ts';
import { limitsOf, withLimit } from '../kubernetes/limits.ts';
import type { Settings, SettingValue } from '../runtime/settings.ts';
import { type Controller, containerOf, type Parts } from './inventory.ts';
import type { WorkloadSpec } from './spec.ts';
import { placeOf } from './undo.ts';

/** A workload's objects as flat settings, which faults, commits and an agent's tools then treat like any service's. */

/** Annotations that nothing reads, for harmless commits to change. */
const NOTES = ['review-round', 'release-train', 'change-ticket', 'runbook-version', 'capacity-review'];

const MAX_LINES = 300;
const MAX_VALUE_CHARS = 500;
const SECRET =
  /pass(word|wd|phrase)?\b|passwd|secret|token|credential|private|key\b|authorization|:\/\/[^/\s]*:[^/\s]*@|[\w+/=]{40}/i;

/** One setting, with the place in a Kubernetes object that holds it. */
export interface SettingBinding {
  key: string;
  value: SettingValue;
  ref: Ref;
  /** Whether pods must be replaced for a new value to take effect. */
  rolls: boolean;
  /** Writes a new value into the object. Returns false if the field or line is no longer there. */
  write(apiObject: ApiObject, to: SettingValue, from: SettingValue): boolean;
}

export function settingsOfBindings(bindings: readonly SettingBinding[]): Settings {
  return Object.fromEntries(bindings.map(({ key, value }) => [key, value]));
}

/**
 * A workload's settings. A value that looks like a secret is left out, so that it reaches neither the agent nor a
 * bundle.
 */
export function bindingsOf(workload: WorkloadSpec, { controller, services, configMaps }: Parts): SettingBinding[] {
  const all = [
    ...podBindings(workload, controller),
    ...controllerBindings(workload, controller),
    ...services.flatMap(serviceBindings),
    ...configMaps.flatMap(lineBindings),
  ];
  return all.filter(
    ({ key, rolls }) => /^[\w./-]+$/.test(key) && !(workload.keepPods && (rolls || key === 'replicas')),
  );
}

function isShown(name: string, value: string): boolean {
  return value.length <= MAX_VALUE_CHARS && !SECRET.test(`${name} ${value}`.replaceAll('_', ' '));
}

function podBindings({ kind, object, container: name }: WorkloadSpec, controller: Controller): SettingBinding[] {
  const container = containerOf(controller, name);
  if (!container) return [];
  const binding = (
    key: string,
    value: SettingValue,
    set: (container: V1Container, to: SettingValue) => unknown,
  ): SettingBinding => ({
    key,
    value,
    ref: { kind, name: object },
    rolls: true,
    write(apiObject, to) {
      const live = containerOf(apiObject, container.name);
      return live !== undefined && set(live, to) !== undefined;
    },
  });
  const probeOf = ({ readinessProbe }: V1Container): { port: number | string } | undefined =>
    readinessProbe?.httpGet ?? readinessProbe?.tcpSocket ?? readinessProbe?.grpc;
  const assign = (to: object | undefined, fields: object): unknown => to && Object.assign(to, fields);
  const [path, port] = [container.readinessProbe?.httpGet?.path, probeOf(container)?.port];
  const limits = limitsOf(container);
  const env = (container.env ?? []).filter(({ name, value }) => value !== undefined && isShown(name, value));
  return [
    binding('image', container.image ?? '', (live, image) => assign(live, { image })),
    ...(['cpuMillis', 'memoryMi'] as const).map((limit) =>
      binding(`resources.${limit}`, limits[limit], (live, to) =>
        assign(live, { resources: withLimit(live, container, limit, Number(to)) }),
      ),
    ),
    ...(path
      ? [binding('readiness.path', path, (live, to) => assign(live.readinessProbe?.httpGet, { path: to }))]
      : []),
    ...(port ? [binding('readiness.port', port, (live, to) => assign(probeOf(live), { port: to }))] : []),
    ...env.map(({ name, value = '' }) =>
      binding(`env.${name}`, value, (live, to) =>
        assign(
          live.env?.find((each) => each.name === name),
          { value: to },
        ),
      ),
    ),
  ];
}

function controllerBindings({ kind, object }: WorkloadSpec, { spec, metadata }: Controller): SettingBinding[] {
  const common = { ref: { kind, name: object }, rolls: false };
  const field = (key: 'replicas' | 'revisionHistoryLimit', usual: number): SettingBinding => ({
    ...common,
    key,
    value: spec?.[key] ?? usual,
    write: (apiObject: Controller, to) => Boolean(apiObject.spec && Object.assign(apiObject.spec, { [key]: to })),
  });
  const note = (name: string): SettingBinding => ({
    ...common,
    key: `annotation.${name}`,
    value: metadata?.annotations?.[`ops/${name}`] ?? '',
    write({ metadata: live = {} }, to) {
      if (to === '') delete live.annotations?.[`ops/${name}`];
      else (live.annotations ??= {})[`ops/${name}`] = String(to);
      return true;
    },
  });
  return [field('replicas', 1), field('revisionHistoryLimit', 10), ...NOTES.map(note)];
}

function serviceBindings(service: V1Service): SettingBinding[] {
  const name = nameOf(service);
  const common = { ref: { kind: 'Service', name }, rolls: false } as const;
  const selectors = Object.entries(service.spec?.selector ?? {}).map(
    ([label, value]): SettingBinding => ({
      ...common,
      key: `service.${name}.selector.${label}`,
      value,
      write: ({ spec }: V1Service, to) => Boolean(spec?.selector && Object.assign(spec.selector, { [label]: to })),
    }),
  );
  const ports = (service.spec?.ports ?? []).map(
    ({ port, targetPort = port }): SettingBinding => ({
      ...common,
      key: `service.${name}.targetPort.${port}`,
      value: targetPort,
      write({ spec }: V1Service, to) {
        const live = spec?.ports?.find((each) => each.port === port);
        return Boolean(live && Object.assign(live, { targetPort: to }));
      },
    }),
  );
  return [...selectors, ...ports];
}

/** Each line of a ConfigMap's file is a setting, named by its number. A changed line keeps its indentation. */
function lineBindings(map: V1ConfigMap): SettingBinding[] {
  const name = nameOf(map);
  const bindings = Object.entries(map.data ?? {}).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index, lines): SettingBinding[] => {
      if (!/\w/.test(line) || /^\s*(#|;|\/\/)/.test(line) || !isShown(file, line)) return [];
      const write = ({ data = {} }: V1ConfigMap, to: SettingValue, from: SettingValue): boolean => {
        const live = (data[file] ?? '').split('\n');
        const place = placeOf(
          live.map((each) => each.trim()),
          String(from).trim(),
          index,
        );
        // A line that became two could not be told from a colleague's lines when it is put back.
        if (place === -1 || String(to).trim().includes('\n')) return false;
        // A line that has been emptied no longer shows where its indentation ends.
        const [whole, content] = String(from).trim() ? [live[place], String(from)] : [line, line];
        live[place] = whole?.replace(content.trim(), () => String(to).trim()) ?? '';
        data[file] = live.join('\n');
        return true;
      };
      const key = `configmap.${name}.${file}${lines.length > 1 ? `.${index + 1}` : ''}`;
      return [{ key, value: line.trim(), ref: { kind: 'ConfigMap', name }, rolls: true, write }];
    }),
  );
  return bindings.slice(0, MAX_LINES);
}
