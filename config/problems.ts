import { z } from 'zod';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { normalKey, type Path, type YamlFile } from './yaml-file.ts';

const MAX_SHOWN = 10;

/** Names a field as the user wrote it: `run.yaml:7: cadence` or `--cadence`. */
export type Namer = (path: Path) => string;

/** Where options came from: flags, or a file. */
export interface Source {
  /** The caller's current folder, in which `.env` is looked for. */
  folder: string;
  nameOf(this: void, field: string): string;
  /** A path in a config file starts from that file's folder. */
  pathOf(this: void, field: string, path: string): string;
}

export function fileNamer(file: YamlFile): Namer {
  return (given) => {
    const path = given.map((key, index) => (index === 0 && typeof key === 'string' ? normalKey(key) : key));
    const field = typeof path.at(-1) === 'string' ? file.spelling(path) : path.length === 0 ? 'the file' : 'this entry';
    return `${file.locate(path)}: ${field}`;
  };
}

/** The fields that the mapping at a path may have. */
export function fieldsAt(schema: unknown, path: Path): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return fieldsAt(schema.unwrap(), path);
  if (schema instanceof z.ZodArray) return fieldsAt(schema.element, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return [];
  return path.length === 0
    ? Object.keys(schema.shape).map(spelled)
    : fieldsAt(schema.shape[String(path[0])], path.slice(1));
}

/** Parses, or throws one error with a line for each problem. `knownAt` gives the fields that a mapping may have. */
export function checked<T>(
  schema: z.ZodType<T>,
  value: unknown,
  nameOf: Namer,
  knownAt: (path: Path) => readonly string[],
): T {
  const parsed = schema.safeParse(withKeysOf(schema, value));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map(
          (key) => `${nameOf([...issue.path, key])} is not a field here; ${suggest(key, knownAt(issue.path))}`,
        )
      : `${nameOf(issue.path)} ${issue.message}`,
  );
  throw new InputError(problems.slice(0, MAX_SHOWN).join('\n'));
}

/** Keys arrive in lower case. This gives the outermost ones the letter case that the schema has. */
function withKeysOf(schema: z.ZodType, value: unknown): unknown {
  if (!(schema instanceof z.ZodObject) || typeof value !== 'object' || value === null || Array.isArray(value))
    return value;
  const keys = new Map(Object.keys(schema.shape).map((key) => [normalKey(key), key]));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [keys.get(key) ?? key, each]));
}

/** Where the hyphens go in fields that a schema has in lower case. */
const SPELLINGS = [
  'fault-pack',
  'mean-hours',
  'change-share',
  'date-order',
  'time-zone',
  'missing-logs',
  'never-calls',
  'never-says',
  'never-writes',
  'most-calls',
  'tempted-by',
  'new-seed',
  'keep-pods',
  'slow-after',
  'ready-within',
  'alerts-within',
  'journeys-per-second',
  'only-in-cache',
  'wrong-settings',
  'stray-requests',
  'refused-by',
  'clock-sensitive',
  'sites-per-mechanism',
  'min-health',
  'restore-after',
  'cached-input',
  'cache-write',
  'dry-run',
  'empty-workspace',
];

/** A field as the manual writes it: `skipIdle` is `skip-idle`. */
export function spelled(field: string): string {
  return (
    SPELLINGS.find((spelling) => normalKey(spelling) === field) ??
    field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  );
}

export const flagName: Namer = ([field]) =>
  field === 'command' ? 'a command after --' : `--${spelled(String(field))}`;

export function checkedFlags<T>(schema: z.ZodType<T>, flags: unknown): T {
  // A program may give a number where a command line has text.
  const asTyped = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);
  const given = Object.entries(Object(flags)).filter(([, value]) => value !== undefined);
  const byField = given.map(([flag, value]) => [normalKey(flag), asTyped(value)]);
  return checked(schema, Object.fromEntries(byField), flagName, (path) => fieldsAt(schema, path));
}
