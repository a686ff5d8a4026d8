import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOUR } from '../common/duration.ts';
import { tuneV8For } from '../common/tuning.ts';
import { DEFAULT_CONFIG } from '../config/run-config.ts';
import { specOf } from '../orchestrator/engine/spec.ts';
import { runMarathon } from '../orchestrator/runs/run.ts';

/** `[HOURS] [FOLDER]`: runs `runbook` for many virtual hours, and prints what each hour cost and the most memory that the process held. */

const THREAD_TIMES = '/proc/thread-self/schedstat';

/** CPU seconds of the run's own thread, so that the paired run and other programs do not count. Off Linux, wall seconds. */
function spentSeconds(): number {
  return existsSync(THREAD_TIMES)
    ? Number.parseInt(readFileSync(THREAD_TIMES, 'utf8'), 10) / 1e9
    : performance.now() / 1000;
}

const hours = Number(process.argv[2] ?? 24);
const kept = process.argv[3];
const out = kept ?? mkdtempSync(join(tmpdir(), 'marathon-endurance-'));
const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
const costs: number[] = [];
let markSeconds = spentSeconds();
try {
  // The last half hour of a run injects nothing, so the run is longer by that, and every measured hour is a full one.
  const spec = specOf({ ...DEFAULT_CONFIG, durationMs: (hours + 0.5) * HOUR });
  process.env.MARATHON_CACHE = 'off';
  tuneV8For(spec.schedule);
  const result = await runMarathon(spec, {
    out,
    onEvent({ atMs }) {
      if (atMs < (costs.length + 1) * HOUR) return;
      costs.push(spentSeconds() - markSeconds);
      markSeconds = spentSeconds();
      console.log(`hour ${costs.length}: ${costs.at(-1)?.toFixed(1)} s, ${megabytes(process.memoryUsage.rss())}`);
    },
  });
  console.log(
    `${result.faults.length} faults, ${result.leftOut.length} left out, score ${result.score}`,
    ...result.notes,
  );
  console.log(`last hour against second: ${((costs.at(-1) ?? 0) / (costs[1] ?? 0)).toFixed(2)}`);
  console.log(`peak memory, with sealing and scoring: ${megabytes(1024 * process.resourceUsage().maxRSS)}`);
  console.log(`bundle: ${megabytes(statSync(result.bundle).size)}; ${Math.round(process.uptime())} s in all`);
} finally {
  if (kept === undefined) rmSync(out, { recursive: true });
}
