import { statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { readText } from './text-file.ts';

/** A variable from the environment or else from `.env` in the current folder, which is never put into the environment. */
export function variableOf(name: string): string | undefined {
  const given = process.env[name]?.trim();
  if (given || !statSync('.env', { throwIfNoEntry: false })?.isFile()) return given || undefined;
  const values = parseEnv(readText('.env').replace(/\r\n?/g, '\n')) as Record<string, string | undefined>;
  // Node.js 20 takes a line with no "=" for the start of the next line's name.
  return (
    Object.entries(values)
      .findLast(([key]) => key.split(/\s/).at(-1) === name)?.[1]
      ?.trim() || undefined
  );
}
