import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { isOver, type Job } from '../jobs/job.ts';
import { openJournal } from '../run/plan.ts';

const POLL_MS = 250;
const EVENTS_PER_WRITE = 500;
/** So that nothing on the way takes a quiet stream for a dead one. */
const POLLS_PER_HEARTBEAT = 60;

/** Sends a run's evidence as server-sent events, from the journal, until the run is over or the client goes. */
export async function streamEvents(job: () => Job, fromSeq: number, response: ServerResponse): Promise<void> {
  const journal = openJournal(job().path);
  const gone = new AbortController();
  const { signal } = gone;
  response.once('close', () => gone.abort());
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).flushHeaders();
  try {
    for (let seq = fromSeq, polls = 1; ; polls++) {
      const over = isOver(job());
      const events = journal.events(seq, EVENTS_PER_WRITE);
      const text = events.map((event) => `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`).join('');
      seq += events.length;
      if (events.length === 0 && over) break;
      if (events.length > 0 && !response.write(text)) await once(response, 'drain', { signal });
      if (polls % POLLS_PER_HEARTBEAT === 0) response.write(':\n\n');
      await sleep(events.length === EVENTS_PER_WRITE ? 0 : POLL_MS, undefined, { signal });
    }
    response.end(`event: end\ndata: ${JSON.stringify({ state: job().state })}\n\n`);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    journal.close();
  }
}
