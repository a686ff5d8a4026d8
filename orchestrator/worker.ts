import { availableParallelism } from 'node:os';
import { parentPort, Worker } from 'node:worker_threads';
import { builtPath } from '../common/product.ts';

/** With a quarter of this a run costs 9% more, since every collection copies the recent traces. */
const YOUNG_GENERATION_MB = 48;

/** A worker thread that does one job at a time. */
export class JobWorker<Job, Result> {
  readonly #worker: Worker;

  /** `module` calls `serveJobs`. */
  constructor(module: string) {
    this.#worker = new Worker(builtPath(module), { resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB } });
  }

  run(job: Job): Promise<Result> {
    const worker = this.#worker;
    return new Promise<Result>((resolve, reject) => {
      worker.once('message', resolve).once('error', reject);
      worker.once('exit', () => reject(new Error('a worker thread ended before its job did')));
      worker.postMessage(job);
    }).finally(() => {
      for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
    });
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}

/** Does jobs on all cores, and gives their results in the jobs' order. Once there are `enough`, it starts no more. */
export async function onAllCores<Job, Result>(
  module: string,
  jobs: readonly Job[],
  onResult: (result: Result) => void,
  enough: () => boolean = () => false,
  maxThreads = jobs.length,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = jobs.entries();
  const length = Math.min(availableParallelism(), jobs.length, maxThreads);
  const workers = Array.from({ length }, () => new JobWorker<Job, Result>(module));
  const drain = async (worker: JobWorker<Job, Result>): Promise<void> => {
    for (const [index, job] of queue) {
      const result = await worker.run(job);
      results[index] = result;
      onResult(result);
      if (enough()) return;
    }
  };
  try {
    await Promise.all(workers.map(drain));
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
  return results;
}

export function serveJobs<Job>(work: (job: Job) => Promise<unknown>): void {
  // A job that rejects ends the thread, and the error reaches `run`, whatever the thread does with other rejections.
  const fail = (error: unknown): void =>
    process.nextTick(() => {
      throw error;
    });
  parentPort?.on('message', (job: Job) => void work(job).then((result) => parentPort?.postMessage(result), fail));
}
