import { must } from '../../common/errors.ts';
import { chooseDrills, chooseEpisodes, type Listed } from '../../config/suite-options.ts';
import { ARENA_TASKS } from '../../orchestrator/engine/modes/arena-tasks.ts';
import { EPISODES } from '../../orchestrator/engine/modes/episode-tasks.ts';
import { table } from '../../reports/text.ts';
import type { Comparison } from '../../scoring/compare/comparison.ts';
import { printJson, printLines } from '../exit.ts';
import { printComparison, sweepInForeground } from '../sweeping.ts';

/** `marathon episodes` and `marathon drills`. */
export async function suite(
  name: 'episodes' | 'drills',
  configPath: string | undefined,
  { json, list, ...flags }: Record<string, unknown>,
): Promise<void> {
  const { tasks, plan } = (name === 'drills' ? chooseDrills : chooseEpisodes)(configPath, flags);
  if (list) return printTasks(tasks.map(viewOf), Boolean(json));
  const resolved = plan();
  const swept = await sweepInForeground(resolved);
  const missing = swept.cells.filter(({ run }) => !run).length;
  const eachAgent = ({ suites }: Comparison): unknown[] =>
    suites.flatMap(({ entrants, meetings }) =>
      entrants.map((entrant) => ({
        ...entrant,
        missing,
        fisher: meetings.filter(({ first, second }) => [first.name, second.name].includes(entrant.name)),
      })),
    );
  const again = `To go on, run the same command with --out ${resolved.out}`;
  await printComparison(swept, resolved.out, json ? eachAgent : undefined, again);
}

type TaskView = Record<string, string | number | readonly string[]>;

function viewOf({ app, task }: Listed): TaskView {
  const { id, steps } = task;
  if (task.mode === 'drill') return { id, app, category: task.category, steps, questions: task.questions.length };
  const isTask = (each: { id: string }): boolean => each.id === id;
  if (task.mode === 'arena') return { id, app, steps, faults: must(ARENA_TASKS.find(isTask), 'task').faults };
  const { difficulty, part, fault } = must(EPISODES.find(isTask), 'episode');
  return { id, app, difficulty, part, steps, faults: [fault] };
}

function printTasks(tasks: readonly TaskView[], json: boolean): void {
  if (json) return printJson(tasks);
  const heading = Object.keys(tasks[0] ?? {});
  const rows = tasks.map((task) => Object.values(task).map((value) => [value].flat().join(', ')));
  printLines(table([heading, ...rows], heading.length));
}
