import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readBundle } from '../bundles/read.ts';
import { remove } from '../common/disk.ts';
import { clockTime, SECOND } from '../common/duration.ts';
import { must } from '../common/errors.ts';
import { table } from '../reports/text.ts';
import { scoreBundle } from '../scoring/score.ts';
import { mean } from '../scoring/statistics.ts';
import { printFindings, wholeNumbers } from './printing.ts';
import { metered } from './speed/commands.ts';

/**
 * `[--faults N]`: the CPU time of `marathon rerun` on N evenly spaced faults of the default marathon, against that of the
 * run with its paired run. Each is a whole command, in a state folder of its own.
 */

const { values } = parseArgs({ options: { faults: { type: 'string', default: '5' } } });
const [count = 0] = wholeNumbers('faults', values.faults);
const folder = mkdtempSync(join(tmpdir(), 'marathon-bench-'));
try {
  const run = metered(folder, 'run');
  const { faults } = scoreBundle(readBundle(run.bundle));
  // The middle fault of each of `count` equal parts.
  const reruns = Array.from({ length: count }, (_, part) => {
    const { id, injectedAtSeconds } = must(faults[Math.floor(((part + 0.5) * faults.length) / count)], 'fault');
    const { cpuSeconds, bundle } = metered(folder, 'rerun', run.bundle, '--fault', id);
    const { before, after } = must(scoreBundle(readBundle(bundle)).rerun?.faults[0], 'verdict');
    return { id, injectedAtSeconds, cpuSeconds, same: JSON.stringify(before) === JSON.stringify(after) };
  });
  const percentOf = (cpuSeconds: number): number => (100 * cpuSeconds) / run.cpuSeconds;
  const meanPercent = percentOf(mean(reruns.map(({ cpuSeconds }) => cpuSeconds)));
  const differing = reruns.filter(({ same }) => !same).length;
  const rows = reruns.map(({ id, injectedAtSeconds, cpuSeconds }) => [
    `${id} at ${clockTime(injectedAtSeconds * SECOND)}`,
    cpuSeconds.toFixed(1),
    percentOf(cpuSeconds).toFixed(0),
  ]);
  printFindings(table([['', 'CPU seconds', '% of the run'], ['the run', run.cpuSeconds.toFixed(1), '100'], ...rows]), [
    {
      claim: "a rerun takes at most a third of the run's CPU time",
      measured: meanPercent,
      holds: meanPercent <= 100 / 3,
    },
    { claim: "no verdict differs from the run's", measured: differing, holds: differing === 0 },
  ]);
} finally {
  remove(folder);
}
