/** Times an agent's thinking, on the wall clock. */
export class Stopwatch {
  #chargedMs = 0;
  #sinceMs = performance.now();
  #pauses = 0;

  get paused(): boolean {
    return this.#pauses > 0;
  }

  get elapsedMs(): number {
    return this.#chargedMs + (this.paused ? 0 : performance.now() - this.#sinceMs);
  }

  reset(): void {
    this.#chargedMs = 0;
    this.#sinceMs = performance.now();
  }

  charge(ms: number): void {
    this.#chargedMs += ms;
  }

  pause(): void {
    this.#chargedMs = this.elapsedMs;
    this.#pauses++;
  }

  resume(): void {
    this.#pauses--;
    this.#sinceMs = performance.now();
  }
}
