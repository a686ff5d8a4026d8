import { PLATFORM_WORKLOADS } from '../agent-runtime/policy.ts';
import { HOUR, MINUTE, SECOND } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { isService } from '../venues/application.ts';
import type { UserAppSpec, WorkloadSpec } from '../venues/user-app/spec.ts';
import { refuseManifest } from './app-folder/files.ts';
import { journeyEntry, journeyOf, VERBATIM } from './app-journeys.ts';
import { choice, decimal, duration, listOf, shareOfOne, text, typed, yesOrNo } from './fields.ts';
import { checked, fieldsAt, fileNamer } from './problems.ts';
import { list, mapping } from './shapes.ts';
import { type Path, readYamlFile } from './yaml-file.ts';

export const APP_DEFAULTS = {
  journeysPerSecond: 1,
  readyWithinMs: MINUTE,
  alertsWithinMs: 20 * MINUTE,
  minHealth: 0.2,
  forMs: 30 * MINUTE,
  restoreAfterMs: 5 * MINUTE,
};

export const MAX_WORKLOADS = 500;

export const objectName = typed('a name as Kubernetes has it', (value, complain) =>
  /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/i.test(value)
    ? value.toLowerCase()
    : complain('is not a name that Kubernetes allows'),
);

/** The value may hold a secret, so the message does not repeat it. */
const address = text('an address', 4000).refine(
  (value) =>
    /^\$\{\w+\}/.test(value) || (/^https?:\/\//i.test(value) && URL.canParse(value.replace(/\$\{\w+\}/g, '1'))),
  'must be an address that starts with http:// or https://',
);

const workloadEntry = mapping(
  {
    name: objectName,
    kind: choice(['deployment', 'statefulset'], { 'stateful set': 'statefulset' }).optional(),
    object: objectName.optional(),
    container: objectName.optional(),
    calls: listOf(objectName, 0).nullish(),
    excluded: yesOrNo.optional(),
    keeppods: yesOrNo.optional(),
  },
  'a name',
);

export const fileSchema = mapping(
  {
    name: objectName,
    context: text('a context of the kubeconfig', 1000).optional(),
    namespace: objectName,
    entry: objectName.optional(),
    workloads: list(workloadEntry).min(1, 'is empty').max(MAX_WORKLOADS, `has more than ${MAX_WORKLOADS} entries`),
    journeys: list(journeyEntry)
      .min(1, 'is empty; faults are judged by journeys')
      .max(100, 'has more than 100 entries'),
    journeyspersecond: decimal(0.05, 200).optional(),
    readywithin: duration(5 * SECOND, 30 * MINUTE).optional(),
    alertswithin: duration(MINUTE, HOUR).optional(),
    prometheus: mapping({ url: address, labels: listOf(text("a label's name", 200)).optional() }, 'url').nullish(),
    safety: mapping(
      {
        minhealth: shareOfOne,
        for: duration(10 * SECOND, 24 * HOUR),
        restoreafter: duration(10 * SECOND, HOUR),
        webhook: address,
      },
      'min-health, for, restore-after or webhook',
    )
      .partial()
      .nullish(),
  },
  'the fields name, namespace, workloads and journeys, as marathon app import writes them',
);

export interface AppFile {
  path: string;
  context: string | undefined;
  spec: UserAppSpec;
}

export function readAppFile(path: string): AppFile {
  refuseManifest(path);
  const file = readYamlFile(path, VERBATIM);
  const nameOf = fileNamer(file);
  const given = checked(fileSchema, file.value, nameOf, (at) => fieldsAt(fileSchema, at));
  const complain = (at: Path, problem: string): never => {
    throw new InputError(`${nameOf(at)} ${problem}`);
  };
  for (const field of ['workloads', 'journeys'] as const) {
    const names = given[field].map(({ name }) => name);
    const twice = names.findIndex((name, index) => names.indexOf(name) < index);
    if (twice !== -1) complain([field, twice, 'name'], `"${names[twice]}" is used twice`);
  }
  const all = given.workloads.map(({ name }) => name);
  const known = (at: Path, name: string): string =>
    all.includes(name) ? name : complain(at, `names no workload "${name}"; ${suggest(name, all)}`);
  const listed = given.workloads.map(
    ({ name, kind, object = name, container, calls, excluded = false, keeppods = false }, index): WorkloadSpec => {
      if (!isService(name) || (PLATFORM_WORKLOADS.includes(name) && !excluded))
        complain(
          ['workloads', index, 'name'],
          `"${name}" means something else to agents; write "name: ${name}-app" and "object: ${name}"`,
        );
      const callees = (calls ?? []).map((callee) => known(['workloads', index, 'calls'], callee));
      return {
        name,
        kind: kind === 'statefulset' ? 'StatefulSet' : 'Deployment',
        object,
        container,
        calls: callees,
        excluded,
        keepPods: keeppods,
      };
    },
  );
  const workloads = listed.filter(({ name }) => !PLATFORM_WORKLOADS.includes(name));
  const [first] = workloads.filter(({ excluded }) => !excluded);
  const {
    minhealth = APP_DEFAULTS.minHealth,
    for: forMs = APP_DEFAULTS.forMs,
    restoreafter = APP_DEFAULTS.restoreAfterMs,
    webhook,
  } = given.safety ?? {};
  const entry = known(['entry'], given.entry ?? first?.name ?? complain(['workloads'], 'are all excluded'));
  if (PLATFORM_WORKLOADS.includes(entry)) complain(['entry'], 'is no part of the application');
  const spec: UserAppSpec = {
    name: given.name,
    namespace: given.namespace,
    entry,
    workloads,
    journeys: given.journeys.map((journey, index) =>
      journeyOf(journey, (step, problem) => complain(['journeys', index, 'steps', step], problem)),
    ),
    journeysPerSecond: given.journeyspersecond ?? APP_DEFAULTS.journeysPerSecond,
    readyWithinMs: given.readywithin ?? APP_DEFAULTS.readyWithinMs,
    alertsWithinMs: given.alertswithin ?? APP_DEFAULTS.alertsWithinMs,
    prometheus: given.prometheus ?? undefined,
    safety: { minHealth: minhealth, forMs, restoreAfterMs: restoreafter, webhook },
  };
  return { path, context: given.context, spec };
}
