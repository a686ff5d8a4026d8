/**
 * `[PART...] [--against DIR]`: measures the product against its targets of speed and size. A miss is printed, and is no
 * failure. DIR is a built checkout of another commit, whose marathon the part `run` meters too.
 */
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { eventsOf } from '../bundles/evidence.ts';
import { readBundle } from '../bundles/read.ts';
import { builtPath } from '../common/product.ts';
import { suggest } from '../common/suggest.ts';
import { table } from '../reports/text.ts';
import { median } from '../scoring/statistics.ts';
import { bareHopsPerCpuSecond } from './speed/bare-loop.ts';
import {
  MARATHON,
  type Metered,
  medianSeconds,
  metered,
  meteredIn,
  requireBuiltCheckout,
  timed,
} from './speed/commands.ts';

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

const { values, positionals } = parseArgs({ options: { against: { type: 'string' } }, allowPositionals: true });
// npm runs a script in the package's folder, and says where it was started.
const against = values.against === undefined ? undefined : resolve(process.env.INIT_CWD ?? '', values.against);
if (against) requireBuiltCheckout(against);

let first: Metered | undefined;
const marathon = (): Metered => (first ??= metered(folder, 'run'));
const faultsIn = ({ bundle }: Metered): number => eventsOf(readBundle(bundle).events, 'fault.injected').length;

function comparisonWith(checkout: string, ours: Metered): Row[] {
  const { hops, cpuSeconds } = meteredIn(checkout, mkdtempSync(join(folder, 'against-')), 'run');
  return [
    [`hops of ${checkout}`, figure(hops)],
    ['  its CPU-seconds', figure(cpuSeconds)],
    ['  its hops per CPU-second', figure(hops / cpuSeconds)],
    atLeast('  ours as a multiple of that', ours.hops / ours.cpuSeconds / (hops / cpuSeconds), 2),
  ];
}

const PARTS: Record<string, () => Row[] | Promise<Row[]>> = {
  async run() {
    const before = await bareHopsPerCpuSecond();
    const { hops, cpuSeconds, seconds, bundle } = marathon();
    const bare = (before + (await bareHopsPerCpuSecond())) / 2;
    return [
      ['hops of the marathon and its paired run', figure(hops)],
      ['hops per CPU-second', figure(hops / cpuSeconds)],
      ['  of a bare event loop', figure(bare)],
      atLeast('  as a share of that', hops / cpuSeconds / bare, 0.18),
      atLeast('  the same, against the goal', hops / cpuSeconds / bare, 0.25),
      atMost('CPU-seconds', cpuSeconds, 15),
      atMost('seconds from command to report', seconds, 10),
      atMost('bundle, MB', statSync(bundle).size / 1e6, 5),
      ...(against ? comparisonWith(against, marathon()) : []),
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
    const short = marathon();
    const before = metered(folder, 'run');
    // Left to itself the long run would have 14 times the faults, since only its last 30 minutes have no injections.
    const long = metered(folder, 'run', '--duration', '15h', '--faults', String(10 * faultsIn(short)));
    // A shared machine's speed drifts, and one short run can be off by a quarter.
    const seconds = [short, before, metered(folder, 'run')].map((run) => run.seconds);
    return [
      [`a run of 15 hours with ${faultsIn(long)} faults, s`, figure(long.seconds)],
      [`runs of 90 minutes with ${faultsIn(short)}, s`, seconds.map(figure).join(', ')],
      atMost('  the long run against their median', long.seconds / (median(seconds) ?? 0), 12),
      ['peak memory of the long run, MB', figure(long.peakMb)],
      atMost('  against 90 minutes', long.peakMb / short.peakMb, 1.5),
    ];
  },
};

const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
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
