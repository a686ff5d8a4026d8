/** A container's CPU: one queue of work, served at the speed that its limit and its neighbours leave it. */
export class Cpu {
  readonly #limitMillis: number;
  #busyUntilMs = 0;
  #usedMs = 0;

  constructor(limitMillis: number) {
    this.#limitMillis = limitMillis;
  }

  /**
   * How long until `workMs` of CPU time is done. `rivalShare` is what other processes in the pod want, as a share of
   * the limit. Work that is not `counted` waits its turn but delays nobody, which keeps a probe out of the metrics.
   */
  run(nowMs: number, workMs: number, rivalShare: number, counted: boolean): number {
    // Below the limit the rivals take what they want. Past it, the scheduler splits the limit among their threads.
    const share = Math.max(1 - rivalShare, 1 / (1 + 4 * rivalShare));
    const doneMs = Math.max(nowMs, this.#busyUntilMs) + (workMs * 1000) / (this.#limitMillis * share);
    if (counted) {
      this.#busyUntilMs = doneMs;
      this.#usedMs += workMs;
    }
    return doneMs - nowMs;
  }

  backlogMs(nowMs: number): number {
    return Math.max(0, this.#busyUntilMs - nowMs);
  }

  /** The share of the limit that was asked for since the last call, `overMs` ago. */
  takeUtilization(overMs: number): number {
    const utilization = (this.#usedMs * 1000) / (this.#limitMillis * overMs);
    this.#usedMs = 0;
    return utilization;
  }
}
