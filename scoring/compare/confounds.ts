import { groupBy, unique } from '../../common/collections.ts';
import { formatDuration } from '../../common/duration.ts';
import { canonicalJson, sha256 } from '../../common/hash.ts';
import type { Dimension, Run } from './runs.ts';

/**
 * A confound is a difference between runs, other than the one being compared, that could explain their results. Every
 * field of the config can be one unless it is ignored here, so a new option needs no entry in this file.
 */

const MAX_VALUES_NAMED = 6;
const MAX_VALUE_CHARS = 40;

/** Runs are paired on seeds and tasks. The rest change a run's name, its addresses or how long it takes, and not its result. */
const IGNORED = ['seed', 'task.id', 'label', 'model.pacing', 'model.maxCostUsd', 'maxCostUsd', 'gateway', 'rerun'];

/** Each field of these objects is compared on its own. */
const NESTED = ['model', 'task', 'cluster'];

interface FieldRule {
  /** What a message calls the field. */
  name?: string;
  /** Comparing by one of these dimensions compares the field too, so it need only be the same within each group. */
  partOf?: readonly Dimension[];
  /** The field is compared only among runs that have the same value of this. */
  among?(this: void, run: Run): unknown;
}

const sameTask = ({ result }: Run): unknown => result.task?.id;
const sameModel = ({ place }: Run): unknown => place.model;
const OF_THE_AGENT: FieldRule = { partOf: ['label'], among: ({ place }) => place.agent };
const OF_THE_MODEL: FieldRule = { partOf: ['label'] };

/** By a field's path, or by the object that holds it. A field with no rule must be the same in all runs. */
const RULES: Readonly<Record<string, FieldRule>> = {
  agent: { partOf: ['agent', 'label'] },
  command: OF_THE_AGENT,
  url: { ...OF_THE_AGENT, name: "the webhook's URL" },
  agentEnv: { ...OF_THE_AGENT, name: "the agent's variables" },
  mounts: OF_THE_AGENT,
  shell: OF_THE_AGENT,
  scribe: OF_THE_AGENT,
  agentFiles: { ...OF_THE_AGENT, name: "the agent's files" },
  model: OF_THE_MODEL,
  'model.name': { name: 'model', partOf: ['model', 'label'] },
  'model.options': { ...OF_THE_MODEL, name: 'model options' },
  'model.prompt': { ...OF_THE_MODEL, name: 'prompt' },
  'model.contextTokens': { ...OF_THE_MODEL, name: 'context budget' },
  'model.region': { ...OF_THE_MODEL, name: 'region', among: sameModel },
  'model.project': { ...OF_THE_MODEL, name: 'project', among: sameModel },
  'model.apiVersion': { ...OF_THE_MODEL, name: 'API version', among: sameModel },
  'model.api': { ...OF_THE_MODEL, name: 'API', among: sameModel },
  'model.price': { ...OF_THE_MODEL, name: 'price', among: sameModel },
  // Two servers may give one name to different weights, and a label does not excuse that.
  'model.baseUrl': { name: 'base URL', among: sameModel },
  app: { name: 'application', partOf: ['app'], among: sameTask },
  ownApp: { name: 'app.yaml or its faults', partOf: ['app'] },
  appFolder: { name: "the application's source or its faults", partOf: ['app'] },
  concurrency: { partOf: ['concurrency'] },
  task: { among: sameTask },
  'task.steps': { name: 'step budget' },
  faults: { name: 'number of faults' },
  prometheus: { name: 'Prometheus' },
  allowNodeFaults: { name: 'node faults' },
  skipIdle: { name: 'skipping of idle invocations' },
  productVersion: { name: 'version of marathon' },
};

export interface Confound {
  /** The field's path in the config, such as `model.baseUrl`. */
  field: string;
  name: string;
  values: string[];
}

/** Whatever differs between the runs besides the dimensions that they are grouped `by`. */
export function confoundsOf(groups: readonly (readonly Run[])[], by: readonly Dimension[]): Confound[] {
  const runs = groups.flat();
  const conditions = new Map(runs.map((run) => [run, conditionsOf(run)]));
  const fields = unique([...conditions.values()].flatMap((each) => Object.keys(each)));
  return fields
    .filter((field) => !IGNORED.includes(field))
    .flatMap((field) => {
      const [parent = ''] = field.split('.');
      const { name = wordsOf(field), partOf = [], among } = RULES[field] ?? RULES[parent] ?? {};
      const valuesIn = (some: readonly Run[]): string[] =>
        unique(some.filter((run) => applies(field, run)).map((run) => shown(field, conditions.get(run)?.[field])));
      const values = (partOf.some((dimension) => by.includes(dimension)) ? groups : [runs])
        .flatMap((group) => [...groupBy(group, (run) => among?.(run)).values()])
        .map(valuesIn)
        .find(({ length }) => length > 1);
      return values ? { field, name, values } : [];
    });
}

export function confoundText({ field, name, values }: Confound): string {
  const more = values.length > MAX_VALUES_NAMED ? ', …' : '';
  const text = `The runs also differ in ${name}: ${values.slice(0, MAX_VALUES_NAMED).join(', ')}${more}.`;
  return field === 'worldVersion'
    ? `${text} One seed may give other faults in another world, so make the older runs again.`
    : text;
}

/** The run's config by path, with what the manifest and the agent's record say of how it was run. */
function conditionsOf({
  config,
  place,
  result,
  productVersion,
  worldVersion,
  agentFiles,
}: Run): Record<string, unknown> {
  const fields = Object.entries(config).flatMap(([key, value]): [string, unknown][] =>
    NESTED.includes(key)
      ? Object.entries(value ?? {}).map(([inner, member]) => [`${key}.${inner}`, member])
      : [[key, value]],
  );
  const { 'model.provider': _inPlace, ...rest } = Object.fromEntries(fields);
  return {
    worldVersion,
    ...rest,
    agent: place.agent,
    'model.name': place.model,
    app: place.app,
    venue: result.venue,
    // The config has only what was asked for, and by default that is whatever the machine can do.
    isolation: result.isolation ?? config.isolation,
    agentFiles,
    productVersion,
  };
}

/** A scripted agent has no model to differ in, and a built-in one no isolation. Any other absence is a value. */
function applies(field: string, { config, result, agentFiles }: Run): boolean {
  const [parent = ''] = field.split('.');
  if (field === 'isolation') return Boolean(result.isolation ?? config.isolation);
  if (field === 'agentFiles') return agentFiles !== undefined;
  return !NESTED.includes(parent) || Boolean(config[parent]);
}

/** `cadenceMs` is "cadence", and `cluster.images` is "cluster images". */
function wordsOf(field: string): string {
  return field
    .replace(/Ms$/, '')
    .replace(/\.|(?=[A-Z])/g, ' ')
    .toLowerCase();
}

/** An option that is off or empty is the same as one that was not given. Long values are told apart by a hash. */
function shown(field: string, value: unknown): string {
  if (typeof value === 'number' && /Ms$|^thinkTime$/.test(field)) return formatDuration(value);
  const text = typeof value === 'string' ? value : canonicalJson(value ?? null);
  if (['null', 'false', '[]', '{}'].includes(text)) return 'none';
  if (field === 'agentFiles') return `#${text.slice(0, 8)}`;
  return text.length > MAX_VALUE_CHARS ? `${text.slice(0, MAX_VALUE_CHARS)}… #${sha256(text).slice(0, 6)}` : text;
}
