import { setFlagsFromString } from 'node:v8';
import { HOUR } from './duration.ts';

/** V8's flags hold for the whole process and its threads, so only our own programs set them, and the library never does. */

/** A longer run keeps enough history alive that it is worth some CPU time to collect garbage early. */
const LONG_RUN_MS = 12 * HOUR;

/** For a process that plays runs. */
export function tuneV8(): void {
  // Each deploy's code is compiled anew, and would take a copy of the whole runtime into every handler.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=300');
  // Most of that code is replaced before optimizing it has paid, so V8 waits about four times as long as it would.
  const isNode20 = Number.parseInt(process.versions.v8, 10) < 12;
  setFlagsFromString(isNode20 ? '--interrupt-budget=300000' : '--invocation-count-for-turbofan=12000');
  // So little survives a young collection that helper threads cost more than they do.
  setFlagsFromString('--no-parallel-scavenge');
}

export function tuneV8For({ durationMs }: { durationMs: number }): void {
  tuneV8();
  // On a large machine V8 lets a heap grow to four times what is alive in it.
  setFlagsFromString(`--heap-growing-percent=${durationMs > LONG_RUN_MS ? 30 : 100}`);
}
