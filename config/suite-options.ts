import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { ARENA_TASKS } from '../orchestrator/engine/modes/arena-tasks.ts';
import { EPISODES, EPISODES_APP } from '../orchestrator/engine/modes/episode-tasks.ts';
import type { TaskConfig } from '../orchestrator/engine/modes/task-config.ts';
import { agentNamedIn } from './agent-options.ts';
import { BUILT_IN_DRILLS, drillsIn } from './drill-folder.ts';
import { type Given, readOptions } from './given.ts';
import { MAX_SEED } from './limits.ts';
import { DEFAULTS, schemaFor } from './option-table.ts';
import { planSweep, type ResolvedSweep, type SweepOptions } from './sweep-options.ts';

/** `marathon episodes` and `marathon drills` each plan a sweep whose cells are tasks. */

const DEFAULT_STEPS = { episode: 16, arena: 60, drill: 25 };
const DEFAULT_BUDGET_MS = 15 * MINUTE;

export interface Listed {
  app: string;
  task: TaskConfig;
}

/** The tasks that a command's options choose. Only `plan` looks at the agent. */
export interface ChosenTasks {
  tasks: readonly Listed[];
  plan(this: void): ResolvedSweep;
}

export function resolveEpisodes(configPath: string | undefined, flags: Record<string, unknown>): ResolvedSweep {
  return chooseEpisodes(configPath, flags).plan();
}

export function resolveDrills(configPath: string | undefined, flags: Record<string, unknown>): ResolvedSweep {
  return chooseDrills(configPath, flags).plan();
}

export function chooseEpisodes(configPath: string | undefined, flags: Record<string, unknown>): ChosenTasks {
  const given = readOptions(schemaFor('episodes'), configPath, flags);
  const {
    suite = DEFAULTS.suite,
    difficulty,
    episodes = DEFAULTS.episodes,
    tasks,
    steps,
    seed = DEFAULTS.seed,
    ...options
  } = given.options;
  if (suite === 'arena' && difficulty)
    throw new InputError(`${given.nameOf('difficulty')} does not go with the arena, whose tasks are all hard`);
  const mode = suite === 'arena' ? 'arena' : 'episode';
  const all =
    mode === 'arena'
      ? ARENA_TASKS
      : EPISODES.filter((each) => difficulty?.includes(each.difficulty) ?? true).map(({ id }) => ({
          id,
          app: EPISODES_APP,
        }));
  const listed = all.map(({ id, app }): Listed => ({ app, task: { mode, id, steps: steps ?? DEFAULT_STEPS[mode] } }));
  const seeds = Array.from({ length: episodes }, (_, index) => (seed + index) % (MAX_SEED + 1));
  const asked = chosen(listed, tasks, given.nameOf('tasks'));
  return { tasks: asked, plan: () => planSuite(suite, { ...given, options: { ...options, seeds } }, asked) };
}

export function chooseDrills(configPath: string | undefined, flags: Record<string, unknown>): ChosenTasks {
  const given = readOptions(schemaFor('drills'), configPath, flags);
  const { folder = [], onlyOwn, category, tasks, steps = DEFAULT_STEPS.drill, ...options } = given.options;
  if (options.venue === 'kubernetes')
    throw new InputError(
      `${given.nameOf('venue')}: drills run on the embedded venue, since some need hundreds of pods`,
    );
  if (onlyOwn && folder.length === 0) throw new InputError(`${given.nameOf('onlyOwn')} needs --folder`);
  const folders = folder.map((path) => given.pathOf('folder', path));
  const listed = drillsIn([...(onlyOwn ? [] : [BUILT_IN_DRILLS]), ...folders])
    .filter((drill) => category?.some((each) => each === drill.category) ?? true)
    .map(({ app, ...drill }): Listed => ({ app, task: { mode: 'drill', ...drill, steps } }));
  if (listed.length === 0) throw new InputError(`${given.nameOf('category')}: there is no drill of it`);
  const files = [...given.files, ...folders];
  const asked = chosen(listed, tasks, given.nameOf('tasks'));
  return { tasks: asked, plan: () => planSuite('drills', { ...given, options, files }, asked) };
}

function chosen(listed: readonly Listed[], asked: readonly string[] | undefined, field: string): readonly Listed[] {
  const ids = listed.map(({ task }) => task.id);
  const found = asked?.map((id) => {
    const one = listed.find(({ task }) => task.id.toLowerCase() === id.toLowerCase());
    if (!one) throw new InputError(`${field} "${id}" is not among the tasks; ${suggest(id, ids)}`);
    return one;
  });
  return found ?? listed;
}

/** Without --out a suite gets a new folder, since an agent may have changed in a way that no hash of its files shows. */
function planSuite(suite: string, given: Given<SweepOptions>, listed: readonly Listed[]): ResolvedSweep {
  const { budget = DEFAULT_BUDGET_MS, agents } = given.options;
  const stem = join(DEFAULTS.out, agents ? suite : `${suite}-${agentNamedIn(given.options)}`);
  let out = stem;
  for (let number = 2; existsSync(out); number++) out = `${stem}-${number}`;
  return planSweep({ ...given, options: { ...given.options, budget, cadence: budget } }, out, listed);
}
