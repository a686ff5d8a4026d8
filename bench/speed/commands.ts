import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PRODUCT_ROOT } from '../../common/product.ts';
import { median } from '../../scoring/statistics.ts';
import type { Used } from './meter.ts';

/** Timing whole commands, as a user would run them. */

const REPEATS = 15;
const BIN = join('bin', 'marathon.js');
const METER = join('dist', 'bench', 'speed', 'meter.js');

export const MARATHON = [process.execPath, join(PRODUCT_ROOT, BIN)];

export type Metered = Used & { seconds: number; bundle: string };

export function timed(cwd: string, [program = '', ...args]: readonly string[]): { seconds: number; output: string[] } {
  const startMs = performance.now();
  const { status, error, output } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, MARATHON_STATE: join(cwd, 'state'), MARATHON_CACHE: 'off' },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0) throw error ?? new Error(`${args.join(' ')} failed:\n${output[2]}`);
  return { seconds: (performance.now() - startMs) / 1000, output: output.map(String) };
}

/** The commands run in alternation, so that load on the machine affects them equally. */
export function medianSeconds(cwd: string, ...commands: (readonly string[])[]): number[] {
  const rounds = Array.from({ length: REPEATS }, () => commands.map((command) => timed(cwd, command).seconds));
  return commands.map((_, index) => median(rounds.flatMap((round) => round[index] ?? [])) ?? 0);
}

/** Throws unless `meteredIn` can use the folder. */
export function requireBuiltCheckout(checkout: string): void {
  const missing = [BIN, METER].find((path) => !existsSync(join(checkout, path)));
  if (missing) throw new Error(`${checkout} has no ${missing}; give a checkout in which npm run build has been run`);
}

export function metered(cwd: string, command: 'run' | 'rerun', ...args: string[]): Metered {
  return meteredIn(PRODUCT_ROOT, cwd, command, ...args);
}

/** Runs a checkout's own command under its own meter. */
export function meteredIn(checkout: string, cwd: string, command: 'run' | 'rerun', ...args: string[]): Metered {
  const node = [process.execPath, '--import', pathToFileURL(join(checkout, METER)).href];
  const { seconds, output } = timed(cwd, [...node, join(checkout, BIN), command, '--json', ...args]);
  const { bundle } = JSON.parse(output[1] ?? '') as { bundle: string };
  return { seconds, bundle, ...(JSON.parse(output[3] ?? '') as Used) };
}
