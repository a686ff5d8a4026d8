/** `[PART...]`: measures the product against its targets of speed and size. A miss is printed, and is no failure. */
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtPath } from '../common/product.ts';
import { suggest } from '../common/suggest.ts';
import { table } from '../reports/text.ts';
import { bareHopsPerCpuSecond } from './speed/bare-loop.ts';
import { MARATHON, medianSeconds, metered, timed } from './speed/commands.ts';

type Row = [what: string, measured: string, target?: string, verdict?: string];

const figure = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en');
const atMost = (what: string, value: number, most: number): Row => [
  what,
  figure(value),
  `≤ ${most}`,
  value <= most ? 'met' : 'MISSED',
];
const atLeast = (what: string, value: number, least: number): Row => [
  what,
  figure(value),
  `≥ ${least}`,
  value >= least ? 'met' : 'MISSED',
];

let first: ReturnType<typeof metered> | undefined;
const marathon = (): NonNullable<typeof first> => (first ??= metered(folder, 'run'));

const PARTS: Record<string, () => Row[] | Promise<Row[]>> = {
  async run() {
    const before = await bareHopsPerCpuSecond();
    const { hops, cpuSeconds, seconds, bundle } = marathon();
    const bare = (before + (await bareHopsPerCpuSecond())) / 2;
    return [
      ['hops of the marathon and its paired run', figure(hops)],
      ['hops per CPU-second', figure(hops / cpuSeconds)],
      ['  of a bare event loop', figure(bare)],
      atLeast('  as a share of that', hops / cpuSeconds / bare, 0.25),
      atMost('CPU-seconds', cpuSeconds, 15),
      atMost('seconds from command to report', seconds, 10),
      atMost('bundle, MB', statSync(bundle).size / 1e6, 5),
    ];
  },
  score() {
    const { bundle } = marathon();
    const reader = [process.execPath, builtPath('bench/speed/bare-reader'), bundle];
    const [scoring = 0, reading = 0] = medianSeconds(folder, [...MARATHON, 'score', bundle], reader);
    return [['score, ms', figure(1000 * scoring)], atMost('  against unpacking and parsing', scoring / reading, 3)];
  },
  help: () =>
    medianSeconds(folder, [...MARATHON, '--help']).map((seconds) => atMost('--help, ms', 1000 * seconds, 200)),
  sweep() {
    const sweep = [...MARATHON, 'sweep', '--agents', 'runbook,oracle', '--seeds', '1-4', '--schedule', 'short'];
    const on = (cores: string): number =>
      timed(folder, ['taskset', '-c', cores, ...sweep, '--out', `on-${cores}`]).seconds;
    const [one, two] = [on('0'), on('0,1')];
    return [
      ['a sweep of 8 short runs on two cores, s', figure(two)],
      atLeast('  times as fast as on one', one / two, 1.7),
    ];
  },
  scaling() {
    const [short, long] = [marathon(), metered(folder, 'run', '--duration', '15h')];
    return [
      ['a run of 15 hours, s', figure(long.seconds)],
      atMost('  against 90 minutes', long.seconds / short.seconds, 12),
      ['its peak memory, MB', figure(long.peakMb)],
      atMost('  against 90 minutes', long.peakMb / short.peakMb, 1.5),
    ];
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) throw new Error(`there is no part "${unknown}"; ${suggest(unknown, Object.keys(PARTS))}`);
const folder = mkdtempSync(join(tmpdir(), 'marathon-bench-'));
try {
  const rows: Row[] = [[`${cpus().length} × ${cpus()[0]?.model}, Node.js ${process.version}`, 'measured', 'target']];
  for (const name of names) {
    console.error(`Measuring ${name}`);
    rows.push(...((await PARTS[name]?.()) ?? []));
  }
  console.log(
    table(
      rows.map((row) => row.map(String)),
      1,
    ).join('\n'),
  );
} finally {
  rmSync(folder, { recursive: true });
}
