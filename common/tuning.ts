import { setFlagsFromString } from 'node:v8';
import { HOUR } from './duration.ts';

/** A longer run keeps enough history alive that it is worth a quarter more CPU time to collect garbage early. */
const LONG_RUN_MS = 12 * HOUR;

/** This holds for the whole process and its threads, so only our own programs call it, and the library never does. */
export function tuneV8For({ durationMs }: { durationMs: number }): void {
  // On a large machine V8 lets a heap grow to four times what is alive in it.
  setFlagsFromString(`--heap-growing-percent=${durationMs > LONG_RUN_MS ? 15 : 100}`);
  // Each deploy's code is compiled anew, and would take a copy of the whole runtime into every handler.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=300');
}
