import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { AGENTS } from '../agent-runtime/agents/index.ts';
import { billedModelOf } from '../agent-runtime/settings.ts';
import { InputError } from '../common/errors.ts';
import type { TaskConfig } from '../orchestrator/engine/modes/task-config.ts';
import { type CellRequest, cellsOf } from '../orchestrator/sweeps/cells.ts';
import type { Sweep } from '../orchestrator/sweeps/sweep.ts';
import { AGENT_FIELDS, agentNamedIn, type Field, PROVIDER_OF, takes } from './agent-options.ts';
import { clusterOf } from './cluster-options.ts';
import { fromFile, type Given, overlaid, readOptions } from './given.ts';
import { DEFAULTS, type OptionsOf, schemaFor } from './option-table.ts';
import { type Options, resolveOptions, runSchema } from './run-options.ts';

const MAX_CELLS = 5000;

export type SweepOptions = OptionsOf<'sweep'>;

/** An application, and the task to play on it if that is no marathon. */
export interface AppAndTask {
  app: string | undefined;
  task?: TaskConfig;
}

export interface ResolvedSweep extends Sweep {
  estimate: boolean;
  parallel: number;
  executor:
    | { kind: 'local' }
    | { kind: 'daemon'; state: string | undefined }
    | { kind: 'kubernetes'; context: string; image: string; parallel: number | undefined };
}

/** Checks a sweep and plans every cell of it. Nothing has started if this throws. */
export function resolveSweep(configPath: string | undefined, flags: Record<string, unknown>): ResolvedSweep {
  return planSweep(readOptions(schemaFor('sweep'), configPath, flags), join(DEFAULTS.out, 'sweep'));
}

/** Plans a marathon on each application or, if `tasks` is given, each of those tasks. */
export function planSweep(
  given: Given<SweepOptions>,
  defaultOut: string,
  tasks?: readonly AppAndTask[],
): ResolvedSweep {
  const { options, nameOf, pathOf } = given;
  const {
    agents,
    models,
    apps,
    concurrency,
    seeds,
    repeats = DEFAULTS.repeats,
    estimate = false,
    parallel,
    maxCost,
    ...others
  } = options;
  const { executor: _executor, workerImage: _image, state: _state, ...shared } = others;
  checkTogether(given);
  const executor = executorOf(given);
  if (executor.kind === 'kubernetes') shared.context = undefined;

  const variants = agentVariantsOf({ ...given, options: { ...shared, maxCost } }, agents, models);
  const places = tasks ?? (apps ?? [shared.app]).map((app): AppAndTask => ({ app }));
  const axes = { app: places, concurrency: concurrency ?? [undefined], seed: seeds ?? [shared.seed] };
  const count = variants.length * axes.app.length * axes.concurrency.length * axes.seed.length * repeats;
  if (count > MAX_CELLS)
    throw new InputError(`that makes ${count} cells, and a sweep may have ${MAX_CELLS}; split it up`);
  const points = axes.seed.flatMap((seed) =>
    axes.app.flatMap((place) => axes.concurrency.map((level) => ({ seed, ...place, concurrency: level }))),
  );
  const wanted = points.flatMap(({ task, ...point }) =>
    variants.flatMap((variant): CellRequest[] => {
      const own = Object.entries({ ...variant.options, ...point }).filter(([, value]) => value !== undefined);
      const { spec, ...launch } = resolveOptions({ ...variant, options: Object.fromEntries(own) }, { task });
      // The cost limit applies to the whole sweep. It was passed to the cell only so that a model with no price is refused.
      (billedModelOf(spec.config) ?? spec.config).maxCostUsd = undefined;
      return Array.from({ length: repeats }, (_, index) => ({ spec, launch, repeat: index + 1 }));
    }),
  );
  if (
    executor.kind === 'kubernetes' &&
    wanted.some(({ spec: { config } }) => config.cluster || ['external', 'webhook'].includes(config.agent))
  )
    throw new InputError(
      `${nameOf('executor')} kubernetes runs only the embedded venue, and no agent that lives elsewhere`,
    );
  const out = pathOf('out', options.out ?? defaultOut);
  // Each run on a cluster deploys the whole application, and two may disturb each other's timing.
  const defaultParallel = wanted.some(({ spec }) => spec.config.cluster) ? 1 : availableParallelism();
  return {
    cells: cellsOf(wanted, out),
    out,
    maxCostUsd: maxCost,
    estimate,
    executor,
    parallel: parallel ?? defaultParallel,
  };
}

function checkTogether({ options, nameOf }: Given<SweepOptions>): void {
  for (const one of ['agent', 'model', 'app', 'seed'] as const) {
    if (options[one] !== undefined && options[`${one}s`] !== undefined && nameOf(one).startsWith('--'))
      throw new InputError(`${nameOf(one)} does not go with ${nameOf(`${one}s`)}; keep one`);
  }
  const { executor = DEFAULTS.executor } = options;
  const misplaced = (
    [
      ['workerImage', 'kubernetes'],
      ['state', 'daemon'],
    ] as const
  ).find(([field, its]) => options[field] && executor !== its);
  if (misplaced)
    throw new InputError(`${nameOf(misplaced[0])} is for --executor ${misplaced[1]}; add that, or leave it out`);
  if (executor === 'daemon' && options.parallel !== undefined)
    throw new InputError(`${nameOf('parallel')} is the daemon's own to decide; leave it out`);
}

function executorOf({ options, pathOf }: Given<SweepOptions>): ResolvedSweep['executor'] {
  const {
    executor: kind = DEFAULTS.executor,
    state,
    parallel,
    workerImage = process.env.MARATHON_WORKER_IMAGE,
  } = options;
  if (kind === 'local') return { kind };
  if (kind === 'daemon') return { kind, state: state && pathOf('state', state) };
  const { context } = clusterOf(options);
  if (!workerImage) throw new InputError("name the workers' image with --worker-image; the Dockerfile builds it");
  return { kind, context, image: workerImage, parallel };
}

/** Each agent with each model that it can use, and with only those options that are meant for it. */
function agentVariantsOf(
  shared: Given<Options>,
  entries: SweepOptions['agents'],
  models: SweepOptions['models'],
): Given<Options>[] {
  const base: Options = { ...shared.options, model: models?.[0] ?? shared.options.model };
  const nameOf = (field: string): string => shared.nameOf(field === 'model' && models ? 'models' : field);
  const used = new Set<string>();
  const agents = entries ?? [agentNamedIn(base)];
  const variants = agents.flatMap((entry) => {
    const file = AGENTS.has(entry) ? undefined : fromFile(runSchema, shared.pathOf('agents', entry));
    const agent = file ? agentNamedIn(file.options) : entry;
    const isMeant = (field: Field): boolean =>
      takes(agent, field, { ...base, ...file?.options }) &&
      (field !== 'command' || agent === 'command' || !agents.includes('command'));
    const meant = Object.entries({ ...base, agent }).filter(
      ([field]) => !AGENT_FIELDS.includes(field as Field) || isMeant(field as Field),
    );
    for (const [field] of meant) used.add(field);
    const own = { ...shared, nameOf, options: Object.fromEntries(meant) as Options };
    if (file?.options.model || !takes(agent, 'model') || !models) return [file ? overlaid(own, file) : own];
    const usable = models.filter(({ provider }) => (PROVIDER_OF[agent] ?? provider) === provider);
    return (usable.length > 0 ? usable : models).map((model) => {
      const mixed = model.provider !== 'openai' && models.some(({ provider }) => provider === 'openai');
      const withModel = { ...own, options: { ...own.options, model, ...(mixed && { api: undefined }) } };
      return file ? overlaid(withModel, file) : withModel;
    });
  });
  const unused = AGENT_FIELDS.find((field) => base[field] !== undefined && !used.has(field));
  if (unused) throw new InputError(`${nameOf(unused)} goes with none of the agents ${agents.join(', ')}; leave it out`);
  return variants;
}
