import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { round } from '../../common/collections.ts';
import type { History } from '../history.ts';
import { type ArenaResult, judgeArena } from './arena.ts';
import { type DrillResult, judgeDrill } from './drill.ts';
import { type EpisodeResult, judgeEpisode } from './episode.ts';

export type TaskResult = EpisodeResult | ArenaResult | DrillResult;

/** Null for a marathon. `workspace` gives the text of each file that the agent left. */
export function judgeTask(
  events: readonly EvidenceEvent[],
  history: History,
  workspace: () => string[],
): TaskResult | null {
  const task = eventsOf(events, 'task.set')[0]?.task;
  if (!task) return null;
  if (task.mode === 'drill') return judgeDrill(task, events, history, workspace());
  return task.mode === 'episode' ? judgeEpisode(task, events, history) : judgeArena(task, events, history);
}

/** From 0 to 100: an episode's reward, or all or nothing. */
export function scoreOfTask(task: TaskResult): number {
  return round(100 * (task.mode === 'episode' ? task.reward : Number(task.passed)), 2);
}

/** The agent left an episode without calling `resolve` or `escalate`. */
export function isUndeclared(task: TaskResult): boolean {
  return task.mode === 'episode' && ['out of steps', 'stopped', 'error'].includes(task.ending);
}
