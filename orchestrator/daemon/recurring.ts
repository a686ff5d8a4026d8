import { createTask, type ScheduledTask } from 'node-cron';
import type { Logger } from 'pino';
import { dateMs } from '../../common/date.ts';
import { messageOf } from '../../common/errors.ts';
import type { Dispatcher } from '../jobs/dispatcher.ts';
import { isOver } from '../jobs/job.ts';
import type { Queue } from '../jobs/queue.ts';

export interface Recurring {
  name: string;
  cron: string;
  /** The machine's own if absent. */
  timezone?: string | undefined;
  /** Plans the run for this time, and returns its folder. `started` is how many came before it. */
  plan(this: void, started: number): string;
}

export type Occurrence = 'started' | 'skipped' | 'failed';

interface Host {
  queue: Queue;
  dispatcher: Pick<Dispatcher, 'submit'>;
  log: Logger;
  count(this: void, name: string, occurrence: Occurrence): void;
  fail(this: void, error: unknown): void;
}

/**
 * Starts a run at each of its times. A time is skipped while the run from an earlier one is still in the queue. Times
 * that passed while the daemon was down or the machine asleep are made up for once, however many they were.
 */
export function recur({ name, cron, timezone, plan }: Recurring, host: Host): () => void {
  const { queue, dispatcher, count, fail } = host;
  const log = host.log.child({ recurring: name });
  const timing = `${cron} ${timezone ?? ''}`;
  const remember = (started: number): void =>
    queue.setRecurrence(name, { timing, started, dueMs: task.getNextRun()?.getTime() ?? Number.MAX_SAFE_INTEGER });

  const start = (started: number): Occurrence => {
    const earlier = queue.jobs.find((job) => job.recurring === name && !isOver(job));
    if (earlier) {
      log.warn({ run: earlier.id }, `skipped, since the last one is still ${earlier.state}`);
      return 'skipped';
    }
    try {
      dispatcher.submit({ path: plan(started), recurring: name });
      return 'started';
    } catch (error) {
      log.error(`it cannot be started: ${messageOf(error)}`);
      return 'failed';
    }
  };
  const occur = (): void => {
    try {
      const { started = 0 } = queue.recurrence(name) ?? {};
      const occurrence = start(started);
      count(name, occurrence);
      remember(started + Number(occurrence === 'started'));
    } catch (error) {
      fail(error);
    }
  };
  const makeUp = (): void => {
    const known = queue.recurrence(name);
    if (known?.timing !== timing || known.dueMs > dateMs()) return remember(known?.started ?? 0);
    log.warn({ due: new Date(known.dueMs).toISOString() }, 'its time was missed, and is made up for now');
    occur();
  };

  const task: ScheduledTask = createTask(cron, occur, { name, timezone, suppressMissedWarning: true });
  task.on('execution:missed', makeUp);
  void task.start();
  makeUp();
  return () => void task.destroy();
}
