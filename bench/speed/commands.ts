import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtPath, PRODUCT_ROOT } from '../../common/product.ts';
import { median } from '../../scoring/statistics.ts';
import type { Used } from './meter.ts';

/** Timing whole commands, as a user would run them. */

const REPEATS = 15;
const BIN = join(PRODUCT_ROOT, 'bin', 'marathon.js');

export const MARATHON = [process.execPath, BIN];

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

export function metered(
  cwd: string,
  command: 'run' | 'rerun',
  ...args: string[]
): Used & { seconds: number; bundle: string } {
  const meter = pathToFileURL(builtPath('bench/speed/meter')).href;
  const { seconds, output } = timed(cwd, [process.execPath, '--import', meter, BIN, command, '--json', ...args]);
  const { bundle } = JSON.parse(output[1] ?? '') as { bundle: string };
  return { seconds, bundle, ...(JSON.parse(output[3] ?? '') as Used) };
}
