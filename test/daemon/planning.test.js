import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { formatDuration } from '../../common/duration.ts';
import { resolveRun } from '../../config/run-options.ts';
import { ownsItsPath } from '../../orchestrator/jobs/job.ts';
import { Queue } from '../../orchestrator/jobs/queue.ts';
import { startDaemon } from '../support/daemon.js';
import { scratch } from '../support/scratch.js';

const post = async (daemon, path, body = {}) =>
  (await daemon.ask(path, { method: 'POST', body: JSON.stringify(body) })).json();

test("a run that was cancelled before it began keeps its name, and serves no other run's files", async () => {
  const folder = scratch();
  const path = join(folder, 'state', 'runs', 'shop-noop-seed1');
  mkdirSync(join(folder, 'state'));
  const queue = new Queue(join(folder, 'state', 'queue.sqlite'));
  queue.update(queue.add({ path }).id, { state: 'cancelled' });
  queue.close();
  const daemon = await startDaemon(folder);
  const later = await post(daemon, '/runs', { options: { agent: 'noop', duration: '5m', clock: 'real' } });
  const length = formatDuration(resolveRun(undefined, { duration: '5m' }).spec.schedule.durationMs);
  expect([basename(later.path), later.notes]).toEqual(['shop-noop-seed1-2', [expect.stringContaining(length)]]);

  writeFileSync(`${path}.tar.gz`, 'the bundle of a run that was made without the daemon');
  const answerOf = async (route) => {
    const response = await daemon.ask(route);
    return [response.status, await response.text()];
  };
  expect(await answerOf('/runs/1/bundle')).toEqual([404, '{"error":"run 1 is cancelled, and has no bundle"}']);
  expect(await answerOf('/runs/1/events')).toEqual([400, '{"error":"run 1 is cancelled, and has no events"}']);
  expect(await answerOf('/live/runs/1')).toEqual([200, expect.stringContaining('<b>Cancelled</b>')]);
});

test('of jobs with one path, those that are over give way to the latest', () => {
  const job = (id, state) => ({ id, state, path: 'cell', result: {}, detail: null });
  const jobs = [job(1, 'failed'), job(2, 'cancelled'), job(3, 'finished')];
  expect(jobs.map((each) => ownsItsPath(each, jobs))).toEqual([false, false, true]);
});

test('the daemon answers while a plan is under way', async () => {
  const folder = scratch();
  const daemon = await startDaemon(folder);
  // The config is a pipe, so planning has begun once it is open, and cannot end before it is written.
  const config = join(folder, 'run.yaml');
  execFileSync('mkfifo', [config]);
  const answer = post(daemon, '/runs', { config });
  const pipe = await open(config, 'w');
  expect(await (await daemon.ask('/runs')).json()).toEqual([]);
  await pipe.writeFile('seed: -3\n');
  await pipe.close();
  expect(await answer).toEqual({ error: expect.stringContaining('seed "-3"') });
});
