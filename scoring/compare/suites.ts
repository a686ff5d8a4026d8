import { MODES, type ModeName } from '../../bundles/task.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { plural } from '../../common/plural.ts';
import { type Count, fisher } from '../proportions.ts';
import { type Spending, spentBy } from '../spending.ts';
import { UNDECLARED } from '../tasks/episode.ts';
import { type Suite, suiteOf } from '../tasks/suite.ts';
import { isUndeclared } from '../tasks/task.ts';
import { type Ordering, pairsOf, type Side } from './base.ts';
import { agentWarnings } from './caveats.ts';
import { confoundsOf, confoundText } from './confounds.ts';
import { confoundedBy, type Unranked } from './ranking.ts';
import { AGENT_DIMENSIONS, type Dimension, type Run } from './runs.ts';

const SIGNIFICANCE = 0.05;

/** One agent's runs of one mode. */
export type Entrant = Suite &
  Pick<Spending, 'tokens' | 'costUsd'> &
  Record<(typeof AGENT_DIMENSIONS)[number], string | null> & { name: string; bundles: string[] };

/** Two agents on the tasks that both have run. */
export interface HeadToHead {
  first: Count & { name: string };
  second: Count & { name: string };
  scenarios: number;
  /** Fisher's exact test over the runs, two-sided. */
  p: number;
  /** The same with each scenario counted once, as passed if most of its runs did. */
  pByScenario: number;
}

export interface SuiteComparison {
  mode: ModeName;
  entrants: Entrant[];
  meetings: HeadToHead[];
  unranked: Unranked[];
  warnings: string[];
}

/** Marathons among the runs are ignored. Agents are told apart by label, agent and model, or by those of them that are asked for. */
export function compareSuites(
  all: readonly Run[],
  asked: readonly Dimension[] = [],
  ordering: Ordering = {},
): SuiteComparison[] {
  const chosen = AGENT_DIMENSIONS.filter((dimension) => asked.includes(dimension));
  const by = chosen.length > 0 ? chosen : AGENT_DIMENSIONS;
  return MODES.flatMap((mode) => {
    const runs = all.filter(({ result }) => result.task?.mode === mode);
    const nameOf = ({ place }: Run): string => by.flatMap((dimension) => place[dimension] ?? []).join(' ') || '(none)';
    const groups = [...groupBy(runs, nameOf)].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
    if (groups.length === 0) return [];
    const members = groups.map(([, group]) => group);
    const confounds = confoundsOf(members, by);
    const uneven = unique(members.map((group) => idsOf(group).sort().join())).length > 1;
    const pairs = pairsOf(
      groups.map(([name, group]) => ({ name, runs: group })),
      ordering,
    );
    return {
      mode,
      entrants: groups.map(([name, group]) => entrantOf(mode, name, group)),
      meetings: pairs.flatMap(([first, second]) => headToHeadOf(first, second)),
      unranked: pairs.flatMap(([first, second]) => {
        const why = whyUnranked(first, second, by);
        return why ? { first: first.name, second: second.name, why } : [];
      }),
      warnings: [
        ...confounds.map(confoundText),
        ...agentWarnings(runs),
        ...groups.flatMap(([name, group]) => undeclaredWarning(name, group)),
        ...(uneven ? ['The agents have not run the same tasks. Each test uses only those that both have run.'] : []),
      ],
    };
  });
}

function undeclaredWarning(name: string, runs: readonly Run[]): string[] {
  const count = runs.filter(({ result: { task } }) => task && isUndeclared(task)).length;
  const where = `${count} of ${plural(runs.length, 'episode')}`;
  return count > 0 ? [`The agent ${name} did not call resolve in ${where}. ${UNDECLARED}`] : [];
}

/** Repeats of a scenario are not independent, so the test that counts each scenario once decides. */
function whyUnranked(first: Side, second: Side, by: readonly Dimension[]): string | undefined {
  const [test] = headToHeadOf(first, second);
  if (!test) return 'they share no task';
  const confounds = confoundsOf([first.runs, second.runs], by).map(({ name }) => name);
  if (confounds.length > 0) return confoundedBy(confounds);
  return test.pByScenario < SIGNIFICANCE ? undefined : `p is ${SIGNIFICANCE} or more with each scenario counted once`;
}

function idOf({ result }: Run): string {
  return result.task?.id ?? '';
}

function idsOf(runs: readonly Run[]): string[] {
  return unique(runs.map(idOf));
}

function entrantOf(mode: ModeName, name: string, runs: readonly Run[]): Entrant {
  const results = runs.map(({ result }) => result);
  const { label = null, agent = null, model = null } = runs[0]?.place ?? {};
  const suite = suiteOf(
    mode,
    results.flatMap(({ task }) => task ?? []),
  );
  return { name, label, agent, model, ...suite, ...spentBy(results), bundles: results.map(({ bundle }) => bundle) };
}

function headToHeadOf({ name: firstName, runs: first }: Side, { name: secondName, runs: second }: Side): HeadToHead[] {
  const shared = idsOf(first).filter((id) => idsOf(second).includes(id));
  const countOf = (runs: readonly Run[], ids = shared): Count => {
    const group = runs.filter((run) => ids.includes(idOf(run)));
    return { passed: group.filter(({ result }) => result.task?.passed).length, of: group.length };
  };
  const byScenario = (runs: readonly Run[]): Count => ({
    passed: shared.map((id) => countOf(runs, [id])).filter(({ passed, of }) => 2 * passed > of).length,
    of: shared.length,
  });
  const headToHead = {
    first: { name: firstName, ...countOf(first) },
    second: { name: secondName, ...countOf(second) },
    scenarios: shared.length,
    p: fisher(countOf(first), countOf(second)),
    pByScenario: fisher(byScenario(first), byScenario(second)),
  };
  return shared.length > 0 ? [headToHead] : [];
}
