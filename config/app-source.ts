import type { App } from '../apps/app.ts';
import { appFromFolder } from '../apps/folder.ts';
import { APP_NAMES, loadApp } from '../apps/index.ts';
import { appFromSpec } from '../apps/user-app.ts';
import { suggest } from '../common/suggest.ts';
import { type AdmittedFault, catalogueOf } from '../faults/catalogue.ts';
import { userAppCatalogue } from '../faults/user-app/catalogue.ts';
import type { VenueName } from '../venues/capabilities.ts';
import type { Check } from '../venues/kubernetes/doctor/check.ts';
import type { ClusterOptions } from '../venues/kubernetes/options.ts';
import { type Variables, variablesIn, withVariables } from '../venues/user-app/spec.ts';
import { readAppFile } from './app-file.ts';
import {
  isAppFolder,
  needsValidation,
  pathsIn,
  readAppFolder,
  validated as validatedFolder,
} from './app-folder/folder.ts';
import { type StoredFolder, storedFolderOf } from './app-folder/stored.ts';
import { trialsPathOf, validated } from './app-trials.ts';
import { appVariables } from './environment.ts';
import { describe } from './field-forms.ts';
import { type text, typed } from './fields.ts';

/** What `--app` names: a built-in application, a user's folder in the same form, or an app.yaml. Commands use each through `AppSource`. */

const BUILT_IN_ONLY = [
  'faultPack',
  'prometheus',
  'traffic',
  'allowNodeFaults',
  'postgresImage',
  'redisImage',
  'zones',
  'autoscales',
] as const;

export interface AppSource {
  name: string;
  /** The one venue that can run it. Absent if any can. */
  venue?: VenueName;
  /** The cluster that it names. */
  context?: string | undefined;
  /** The options that mean nothing for it. */
  refusedOptions: readonly (typeof BUILT_IN_ONLY)[number][];
  /** The files that it was read from, which an agent must not see. */
  files: string[];
  /** What a run's config must hold beside its name. */
  stored(): { ownApp?: ReturnType<typeof validated>; appFolder?: StoredFolder };
  /** The values of the variables that it names, from the environment or the folder's `.env`. */
  variables(folder: string): Variables;
  load(): App;
  catalogue(): { app: App; faults: AdmittedFault[] };
  /** What `doctor` finds. `traffic` is a share of the usual traffic. */
  examine(cluster: ClusterOptions, traffic: number, signal: () => AbortSignal): Promise<Check[]>;
}

export function isAppFile(app: string): boolean {
  return /\.ya?ml$/i.test(app);
}

export function isAppName(app: string): boolean {
  return [...APP_NAMES, 'all'].includes(app.toLowerCase());
}

/** A built-in application's name, or the path of a folder or an app.yaml. A name wins over a folder of that name. */
export function appChoice(...others: string[]): ReturnType<typeof text> {
  const names = [...APP_NAMES, ...others];
  const schema = typed(`one of ${names.join(', ')}, a folder or an app.yaml`, (value, complain) => {
    if (isAppFile(value)) return value;
    if (names.includes(value.toLowerCase())) return value.toLowerCase();
    if (isAppFolder(value)) return value;
    const advice = suggest(value, names);
    return complain(`is not known; ${advice}${advice.endsWith('?') ? '' : ', or write a folder as ./NAME'}`);
  });
  return describe(schema, {
    value: 'name',
    json: { anyOf: [{ enum: names }, { type: 'string', pattern: '\\.ya?ml$|^\\.|/' }] },
  });
}

/** `pathOf` says where a file that the user named is. */
export function openApp(app: string, pathOf = (path: string): string => path): AppSource {
  if (isAppFile(app)) return userAppSource(pathOf(app));
  return APP_NAMES.includes(app) ? withSource(app, () => loadApp(app)) : folderSource(pathOf(app));
}

function folderSource(path: string): AppSource {
  const folder = validatedFolder(readAppFolder(path));
  return {
    ...withSource(folder.source.name, () => appFromFolder(folder)),
    files: pathsIn(folder),
    stored() {
      if (Object.keys(folder.admitted).length === 0) throw needsValidation(folder, 'has no admitted fault yet');
      return { appFolder: storedFolderOf(folder) };
    },
  };
}

/** An application that the harness builds from source. */
function withSource(name: string, load: () => App): AppSource {
  return {
    name,
    refusedOptions: [],
    files: [],
    stored: () => ({}),
    variables: () => ({}),
    load,
    catalogue: () => ({ app: load(), faults: catalogueOf(load()) }),
    async examine(cluster, traffic, signal) {
      const { examine } = await import('../venues/kubernetes/doctor/doctor.ts');
      return (await examine(load(), { ...cluster, measureFor: { traffic } }, signal())).checks;
    },
  };
}

function userAppSource(path: string): AppSource {
  const file = readAppFile(path);
  const { spec, context } = file;
  const variables = (folder: string): Variables => appVariables(variablesIn(spec), folder);
  return {
    name: spec.name,
    venue: 'kubernetes',
    context,
    refusedOptions: BUILT_IN_ONLY,
    files: [path, trialsPathOf(file)],
    stored: () => ({ ownApp: validated(file) }),
    variables,
    load: () => appFromSpec(spec),
    catalogue: () => ({ app: appFromSpec(spec), faults: userAppCatalogue(spec, validated(file).trials) }),
    async examine(cluster) {
      const { examineUserApp } = await import('../venues/user-app/doctor.ts');
      return examineUserApp(withVariables(spec, variables('.')), cluster.context, { nodeImage: cluster.images.node });
    },
  };
}
