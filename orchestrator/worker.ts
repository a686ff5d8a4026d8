import { join } from 'node:path';
import { parentPort, Worker } from 'node:worker_threads';
import { PRODUCT_ROOT } from '../common/product.ts';

/** A worker thread that does one job at a time. */
export class JobWorker<Job, Result> {
  readonly #worker: Worker;

  /** `module` calls `serveJobs`. A thread cannot load TypeScript, so it is always taken from the build. */
  constructor(module: string) {
    this.#worker = new Worker(join(PRODUCT_ROOT, 'dist', 'orchestrator', `${module}.js`));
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

export function serveJobs<Job>(work: (job: Job) => Promise<unknown>): void {
  // A job that rejects ends the thread, and the error reaches `run`.
  parentPort?.on('message', (job: Job) => void work(job).then((result) => parentPort?.postMessage(result)));
}
