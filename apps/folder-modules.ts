import { runInThisContext } from 'node:vm';
import { compileModule } from '../venues/runtime/compile.ts';
import { createRealm } from '../venues/runtime/guest/realm.ts';

/**
 * Loads the journeys and the data of a user's folder. They are the user's test code, so unlike the services they run in
 * the load generator's own process.
 */

export const JOURNEYS_MODULE = 'journeys/index.js';
export const DATA_MODULE = 'data.js';
const LOAD_LIMIT_MS = 20_000;

type Files = Readonly<Record<string, string>>;

export function isJourneyCode(path: string): boolean {
  return path === DATA_MODULE || /^journeys\/.*(?<!\.test)\.js$/.test(path);
}

export function exportsOf(files: Files, path: string): Record<string, unknown> {
  return valueOf(moduleExpression(files, path)) as Record<string, unknown>;
}

/** JavaScript that imports nothing, and whose value is the journeys, each with the targets that it reaches. */
export function journeysExpression(files: Files, through: Readonly<Record<string, readonly string[]>>): string {
  const reached = `new Map(${JSON.stringify(Object.entries(through))}).get(journey.name) ?? []`;
  return `${moduleExpression(files, JOURNEYS_MODULE)}.JOURNEYS.map((journey) => ({ ...journey, through: ${reached} }))`;
}

export function valueOf(expression: string): unknown {
  return runInThisContext(expression, { filename: 'journeys.js', timeout: LOAD_LIMIT_MS });
}

function moduleExpression(files: Files, entry: string): string {
  const modules = Object.entries(files)
    .filter(([path]) => isJourneyCode(path))
    .map(([path, text]) => `${JSON.stringify(path)}: ${compileModule(path, text)}`);
  return `(${String(createRealm)})({${modules.join()}}, {}, 0).load(${JSON.stringify(entry)})`;
}
