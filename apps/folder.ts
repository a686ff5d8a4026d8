import { z } from 'zod';
import { boundedCache } from '../common/collections.ts';
import { canonicalJson, sha256 } from '../common/hash.ts';
import type { Journey, Table } from '../venues/application.ts';
import type { App } from './app.ts';
import { DATA_MODULE, exportsOf, journeysExpression, valueOf } from './folder-modules.ts';
import { servicesOf } from './repository.ts';

/** An application in the built-in form that a user keeps in a folder. `config/app-folder/` reads and checks the folder. */

export const SERVICES_FOLDER = 'services/';

const names = z.array(z.string());
const byName = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> => z.record(z.string(), value);
const settingValue = z.union([z.string(), z.number(), z.boolean()]);

/** All that the user wrote. */
const sourceSchema = z.object({
  name: z.string(),
  entry: z.string(),
  journeysPerSecond: z.number(),
  subscriptions: z.array(z.object({ topic: z.string(), service: z.string(), route: z.string() })),
  onlyInCache: byName(names),
  tunables: byName(byName(z.array(settingValue))),
  strayRequests: z.array(
    z.object({ name: z.string(), route: z.string(), input: byName(z.unknown()), refusedBy: names }),
  ),
  sites: z.object({
    config: byName(byName(byName(settingValue))),
    clockSensitive: names,
    sitesPerMechanism: z.number(),
  }),
  /** By path from the folder. */
  files: byName(z.string()),
});
export type FolderSource = z.infer<typeof sourceSchema>;

/** What `faults validate` measures of the healthy application. */
export const measuredSchema = z.object({
  plannedRps: byName(z.number()),
  load: byName(z.object({ quickAnswerMs: z.number(), largeRequestBytes: z.number(), largestRequestBytes: z.number() })),
  /** For each journey, the services that it reaches, and their stores. */
  through: byName(names),
});
export type Measured = z.infer<typeof measuredSchema>;

export const NOT_MEASURED: Measured = { plannedRps: {}, load: {}, through: {} };

/** A folder as plain data, so that it can be saved with a run or sent to a thread. */
export const folderContentsSchema = z.object({
  /** As the user named it, for error messages. */
  path: z.string(),
  source: sourceSchema,
  measured: measuredSchema,
  /** Each admitted fault's admission, as `faults/catalogue.ts` stores it. */
  admitted: byName(z.unknown()),
});
export type FolderContents = z.infer<typeof folderContentsSchema>;

const built = boundedCache<App>(8);
/** The contents hold ground truth, so they stand beside the `App`, as a built-in application's sites do. */
const folders = new WeakMap<App['files'], FolderContents>();

export function appFromFolder(contents: FolderContents): App {
  const journeysText = journeysExpression(contents.source.files, contents.measured.through);
  return {
    ...built(sha256(canonicalJson(contents)), () => withoutJourneys(contents)),
    // They are loaded afresh, so that nothing that they keep passes from one run to the next.
    journeys: valueOf(journeysText) as Journey[],
    journeysText: () => `export const JOURNEYS = ${journeysText};`,
  };
}

/** The folder that an application came from. Undefined for any other application. */
export function folderOf(app: Pick<App, 'files'>): FolderContents | undefined {
  return folders.get(app.files);
}

export function sourceHashOf({ source }: Pick<FolderContents, 'source'>): string {
  return sha256(canonicalJson(source));
}

export function serviceNamesIn(files: FolderSource['files']): string[] {
  return Object.keys(files).flatMap((path) => /^services\/([^/]+)\/index\.js$/.exec(path)?.[1] ?? []);
}

function withoutJourneys(contents: FolderContents): App {
  const { sites: _groundTruth, files: all, ...described } = contents.source;
  const { plannedRps, load } = contents.measured;
  const files = Object.fromEntries(Object.entries(all).filter(([path]) => /^(services|lib)\//.test(path)));
  const repository = { name: described.name, servicesFolder: SERVICES_FOLDER, files };
  folders.set(files, contents);
  return {
    ...described,
    ...repository,
    services: servicesOf(
      repository,
      Object.fromEntries(serviceNamesIn(files).map((name) => [name, plannedRps[name] ?? 0])),
    ),
    tables: exportsOf(all, DATA_MODULE).TABLES as Table[],
    journeys: [],
    journeysModule: '',
    retainedByteWeight: 8192,
    load,
    sandboxed: true,
    fewTargets: true,
  };
}
