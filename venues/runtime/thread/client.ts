import { once } from 'node:events';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { builtPath } from '../../../common/product.ts';
import type { Outcome } from '../isolate.ts';
import type { TimedIsolate } from '../wall-time-limit.ts';
import { ANSWERED, ASKED, type Channel, type EnterRequest, LIMIT_MS, type OpenRequest } from './protocol.ts';

const WAIT_MS = 1000;
/** A thread that is silent for this long past a request's limit has died. */
const MAX_SILENCE_MS = 120_000;

let starting: Promise<Channel> | undefined;
let lastId = 0;
const closed: number[] = [];
/** A run that ends does not stop its containers. */
const dropped = new FinalizationRegistry<number>((id) => closed.push(id));

/** Opens an isolate in a thread that all runs here share. The thread starts on first use, and keeps no process alive. */
export async function openInThread(program: string): Promise<TimedIsolate> {
  const channel = await (starting ??= startThread());
  const id = ++lastId;
  const error = ask(channel, { id, program, closed: closed.splice(0) }, 0) as string | null;
  if (error !== null) throw new Error(`the sandbox could not start: ${error}`);
  const isolate: TimedIsolate = {
    enter: (command, limitMs) => ask(channel, [id, command], limitMs) as Outcome | undefined,
    close: () => void closed.push(id),
  };
  dropped.register(isolate, id);
  return isolate;
}

async function startThread(): Promise<Channel> {
  const { port1, port2 } = new MessageChannel();
  const signals = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(builtPath('venues/runtime/thread/main'), {
    workerData: { port: port2, signals } satisfies Channel,
    transferList: [port2],
    execArgv: [],
  });
  // `ask` reports a thread that has died to the runs that use it. Later runs get a new one.
  worker.on('error', () => (starting = undefined));
  await once(worker, 'message');
  worker.unref();
  return { port: port1, signals };
}

function ask({ port, signals }: Channel, request: OpenRequest | EnterRequest, limitMs: number): unknown {
  port.postMessage(request);
  Atomics.store(signals, LIMIT_MS, limitMs);
  const before = Atomics.add(signals, ASKED, 1);
  Atomics.notify(signals, ASKED);
  // Waits are counted and not timed, since the process may be stopped for any time.
  for (let waitedMs = 0; Atomics.load(signals, ANSWERED) === before; waitedMs += WAIT_MS) {
    if (waitedMs > limitMs + MAX_SILENCE_MS) throw new Error("the sandbox's thread has stopped answering");
    Atomics.wait(signals, ANSWERED, before, WAIT_MS);
  }
  return receiveMessageOnPort(port)?.message;
}
