import { stringify } from 'yaml';
import { PLATFORM_WORKLOADS } from '../agent-runtime/policy.ts';
import { formatDuration } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { type Guess, guessFrom, type NamespaceContents } from '../venues/user-app/guess/guess.ts';
import { APP_DEFAULTS, MAX_WORKLOADS } from './app-file.ts';

/** The first version of an app.yaml, for its user to review. `readAppFile` must be able to read whatever is written here. */

/** With its prefix and a number, a journey's name stays within the 100 characters that it may have. */
const MAX_JOURNEY_STEM_CHARS = 90;

type Lines = string | Lines[];
type WeakGuess = Guess['weak'][number];

export function draftApp(contents: NamespaceContents, context: string | undefined): { guess: Guess; text: string } {
  const { namespace, inventory } = contents;
  const count = inventory.Deployment.length + inventory.StatefulSet.length;
  if (count === 0) throw new InputError(`${namespace} has no Deployment or StatefulSet`);
  if (count > MAX_WORKLOADS) {
    throw new InputError(
      `${namespace} has ${count} workloads, and an app.yaml holds ${MAX_WORKLOADS}; give --manifests with only the application's`,
    );
  }
  const guess = guessFrom(contents, PLATFORM_WORKLOADS);
  const lines: Lines[] = [
    '# The entry, the calls, what is excluded, whose pods are kept and the journeys are guesses. Check them before the first run.',
    guess.weak.length > 0 ? '# Begin with those that are marked "weak guess".' : [],
    `name: ${quoted(namespace)}`,
    context === undefined ? '# context: staging' : `context: ${quoted(context)}`,
    `namespace: ${quoted(namespace)}`,
    comments(guess.weak, ['entry'], guess.entry, ''),
    `entry: ${quoted(guess.entry)}`,
    '',
    workloadLines(guess),
    '',
    journeyLines(guess),
    `journeys-per-second: ${APP_DEFAULTS.journeysPerSecond}`,
    `ready-within: ${formatDuration(APP_DEFAULTS.readyWithinMs)} # a new pod that takes longer has failed`,
    '',
    guess.prometheus
      ? ['prometheus:', `  url: ${quoted(guess.prometheus)}`]
      : ['# prometheus:', '#   url: http://prometheus.monitoring.svc:9090'],
    '',
    'safety:',
    `  min-health: ${100 * APP_DEFAULTS.minHealth}% # abort if fewer journeys than this get through`,
    `  for: ${formatDuration(APP_DEFAULTS.forMs)}`,
    `  restore-after: ${formatDuration(APP_DEFAULTS.restoreAfterMs)} # without a word from the harness`,
    '  # webhook: ${WEBHOOK_URL}',
  ];
  return { guess, text: joined(lines) };
}

function workloadLines({ workloads, weak, httpEndpoints }: Guess): Lines {
  const hasEndpoint = (name: string): boolean => httpEndpoints.some(({ workload }) => workload === name);
  return [
    '# excluded: nothing changes it. keep-pods: its pods hold data, so only its Services get faults.',
    comments(weak, ['excluded'], undefined, ''),
    'workloads:',
    workloads.map(({ name, kind, object, container, calls, excluded, excludedAs, keepPods }) => [
      comments(weak, ['excluded', 'calls'], name, '  '),
      hasEndpoint(name) ? [] : comments(weak, ['journeys'], name, '  '),
      `  - name: ${quoted(name)}`,
      name === object ? [] : `    object: ${quoted(object)}`,
      kind === 'Deployment' ? [] : `    kind: ${kind}`,
      container === undefined ? [] : `    container: ${quoted(container)}`,
      calls.length === 0 ? [] : `    calls: [${calls.map(quoted).join(', ')}]`,
      excluded ? `    excluded: true # ${excludedAs}` : [],
      keepPods ? '    keep-pods: true' : [],
    ]),
  ];
}

function journeyLines({ httpEndpoints, weak }: Guess): Lines {
  const journey = (name: string, url: string): Lines => [
    `  - name: ${quoted(name)}`,
    '    steps:',
    `      - request: ${quoted(`GET ${url}`)}`,
  ];
  const journeys = httpEndpoints
    .filter(({ hasJourney }) => hasJourney)
    .map(({ workload, url }, index) => {
      const isLong = workload.length > MAX_JOURNEY_STEM_CHARS;
      const stem = isLong ? `${workload.slice(0, MAX_JOURNEY_STEM_CHARS)}-${index + 1}` : workload;
      return [comments(weak, ['journeys'], workload, '  '), journey(`reach-${stem}`, url)];
    });
  return [
    '# What users do, and what they must be told. Only a fault that breaks one of these is admitted.',
    '# Two faults overlap only if each breaks a journey that the other leaves alone.',
    'journeys:',
    comments(weak, ['journeys'], undefined, '  '),
    journeys.length > 0 ? journeys : journey('replace-me', 'http://replace-me/'),
    '  # - name: create-and-read',
    "  #   headers: { Authorization: 'Bearer ${API_TOKEN}' }",
    '  #   steps:',
    '  #     - request: POST http://api:8080/items',
    "  #       json: { title: 'item {{unique}}' }",
    '  #       expect: { status: 201 }',
    '  #       save: { item: id }',
    '  #     - request: GET http://api:8080/items/{{item}}',
    "  #       expect: { json: { title: 'item {{unique}}' } }",
  ];
}

/** The weak guesses about one workload, or with none, those about the whole application. */
function comments(
  weak: readonly WeakGuess[],
  fields: readonly WeakGuess['field'][],
  workload: string | undefined,
  indent: string,
): Lines {
  return (
    weak
      .filter(({ workloads }) => (workload === undefined ? workloads.length === 0 : workloads.includes(workload)))
      .filter(({ field }) => fields.includes(field))
      // A reason may have a key from the manifests in it, and nothing in that may end the comment.
      .map(({ field, reason }) => `${indent}# weak guess (${field}): ${reason.replace(/[^ -~]/g, '?')}`)
  );
}

/** It also quotes what only YAML 1.1 misreads, such as `no`, since the user's other tools may read the file. */
function quoted(value: string): string {
  const isPlain = /^[ -~]*$/.test(value) && stringify(value, { compat: 'yaml-1.1', lineWidth: 0 }) === `${value}\n`;
  return isPlain ? value : JSON.stringify(value);
}

function joined(lines: Lines): string {
  return typeof lines === 'string' ? `${lines}\n` : lines.map(joined).join('');
}
