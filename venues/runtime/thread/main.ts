/** The thread that holds isolates. One timeout watches a whole batch of entries, and a kill unwinds nothing but this loop. */

// Node.js loads the global of this name on first use, and a kill during that would leave it undefined.
import { performance } from 'node:perf_hooks';
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { messageOf, must } from '../../../common/errors.ts';
import { failureFrom, Isolate } from '../isolate.ts';
import { withTimeout } from '../timeout.ts';
import { ANSWERED, ASKED, type Channel, type EnterRequest, LIMIT_MS, type OpenRequest } from './protocol.ts';

/** A batch takes new entries for this long, so an entry may run this much past its limit. */
const BATCH_MS = 100;

const { port, signals } = workerData as Channel;
const isolates = new Map<number, Isolate>();
/** The number of the latest request that has been taken up. */
let taken = 0;

/** A request that was killed before it was read is still in the port, before this one. */
function takeRequest(): unknown {
  taken = Atomics.load(signals, ASKED);
  let request: unknown;
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) request = next.message;
  return request;
}

/** A kill may strike anywhere in a batch, so it does no harm to call this twice. */
function markAnswered(): void {
  Atomics.store(signals, ANSWERED, taken);
  Atomics.notify(signals, ANSWERED);
}

async function open({ id, program, closed }: OpenRequest): Promise<null> {
  for (const each of closed) isolates.delete(each);
  isolates.set(id, await Isolate.create(program));
  return null;
}

function serveBatch(limitMs: number): void {
  const endMs = performance.now() + BATCH_MS;
  do {
    const [id, command] = takeRequest() as EnterRequest;
    port.postMessage(isolates.get(id)?.enter(command) ?? failureFrom('the isolate is closed'));
    markAnswered();
    Atomics.wait(signals, ASKED, taken, endMs - performance.now());
  } while (
    Atomics.load(signals, ASKED) !== taken &&
    Atomics.load(signals, LIMIT_MS) === limitMs &&
    performance.now() < endMs
  );
}

must(parentPort, 'parent thread').postMessage('ready');
for (;;) {
  // A notice may come late, after its request has been answered.
  while (Atomics.load(signals, ASKED) === taken) Atomics.wait(signals, ASKED, taken);
  const limitMs = Atomics.load(signals, LIMIT_MS);
  if (limitMs === 0) port.postMessage(await open(takeRequest() as OpenRequest).catch(messageOf));
  else withTimeout(limitMs + BATCH_MS, () => serveBatch(limitMs));
  markAnswered();
}
