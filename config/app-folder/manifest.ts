import { join } from 'node:path';
import { z } from 'zod';
import { type FolderSource, SERVICES_FOLDER } from '../../apps/folder.ts';
import { APP_NAMES } from '../../apps/index.ts';
import { settingProblems } from '../../changes/config-lint.ts';
import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { MECHANISMS } from '../../faults/mechanisms.ts';
import { exportedNames } from '../../venues/runtime/compile.ts';
import type { Settings, SettingValue } from '../../venues/runtime/settings.ts';
import { decimal, listOf, text, typed, whole } from '../fields.ts';
import { checked, fieldsAt, fileNamer } from '../problems.ts';
import { list, mapping } from '../shapes.ts';
import { type Path, readYamlFile } from '../yaml-file.ts';
import { MANIFEST } from './files.ts';

/** Reads application.yaml, and checks it against the services. */

const DEFAULT_SITES_PER_MECHANISM = 3;
/** The keys under these are names of services and settings, or JSON. */
const VERBATIM = ['tunables', 'wrongsettings', 'onlyincache', 'input'];

export const appName = typed('a name of small letters, digits and -', (value, complain) => {
  if (!/^[a-z]([a-z0-9-]{0,28}[a-z0-9])?$/.test(value))
    complain('is not a name of up to 30 small letters, digits and -, with a letter first');
  return [...APP_NAMES, 'all'].includes(value) ? complain('is what --app calls something else; choose another') : value;
});

const service = text('a service', 60);
const word = typed('a name of letters, digits, . - and _', (value, complain) =>
  /^[\w.-]{1,60}$/.test(value) ? value : complain('is not a name of up to 60 letters, digits, . - and _'),
);
const value = z.union([z.string(), z.number(), z.boolean()], 'must be text, a number, true or false');
const under = <Value extends z.ZodType>(key: string, each: Value): z.ZodRecord<z.ZodString, Value> =>
  z.record(z.string(), each, `must have an entry "${key}: ..." for each ${key.toLowerCase()}`);

export const manifestSchema = mapping(
  {
    name: appName,
    entry: service,
    journeyspersecond: decimal(1, 50),
    subscriptions: list(mapping({ topic: word, service, route: word }, 'topic, service and route')).nullish(),
    onlyincache: under('SERVICE', listOf(text('the start of a key', 200))).nullish(),
    tunables: under('SERVICE', under('SETTING', list(value).min(2, 'needs two values or more'))).nullish(),
    wrongsettings: under('MECHANISM', under('SERVICE', under('SETTING', value))).nullish(),
    strayrequests: list(
      mapping(
        { name: word, route: word, input: under('FIELD', z.json()).nullish(), refusedby: listOf(service) },
        'name, route and refused-by',
      ),
    ).nullish(),
    clocksensitive: listOf(service, 0).nullish(),
    sitespermechanism: whole(1, 100).nullish(),
  },
  'the fields name, entry and journeys-per-second',
);

type Refuse = (at: Path, why: string) => never;

export function readManifest(
  folder: string,
  files: FolderSource['files'],
  settings: ReadonlyMap<string, Settings>,
): FolderSource {
  const file = readYamlFile(join(folder, MANIFEST), VERBATIM);
  const nameOf = fileNamer(file);
  const written = checked(manifestSchema, file.value, nameOf, (at) => fieldsAt(manifestSchema, at));
  const source: FolderSource = {
    name: written.name,
    entry: written.entry,
    journeysPerSecond: written.journeyspersecond,
    subscriptions: written.subscriptions ?? [],
    onlyInCache: written.onlyincache ?? {},
    tunables: written.tunables ?? {},
    strayRequests: (written.strayrequests ?? []).map(({ name, route, input, refusedby: refusedBy }) => ({
      name,
      route,
      input: input ?? {},
      refusedBy,
    })),
    sites: {
      config: written.wrongsettings ?? {},
      clockSensitive: written.clocksensitive ?? [],
      sitesPerMechanism: written.sitespermechanism ?? DEFAULT_SITES_PER_MECHANISM,
    },
    files,
  };
  checkNames(source, settings, (at, why) => {
    throw new InputError(`${nameOf(at)} ${why}`);
  });
  return source;
}

/** Refuses a service, route, setting or mechanism that does not exist. */
function checkNames(source: FolderSource, settings: ReadonlyMap<string, Settings>, refuse: Refuse): void {
  const services = [...settings.keys()];
  const settingsAt = (at: Path, name: string): Settings =>
    settings.get(name) ??
    refuse(at, `${at.at(-1) === name ? '' : `"${name}" `}is not a folder of services/; ${suggest(name, services)}`);
  const checkValue = (at: Path, name: string, key: string, given: SettingValue): Settings => {
    const knownGood = settingsAt(at, name);
    if (!Object.hasOwn(knownGood, key))
      refuse([...at, key], `is not a setting of ${name}; ${suggest(key, Object.keys(knownGood))}`);
    const [problem] = settingProblems({ ...knownGood, [key]: given }, knownGood);
    return problem ? refuse([...at, key], `would not pass the config linter: ${problem}`) : knownGood;
  };

  settingsAt(['entry'], source.entry);
  for (const [index, { service: name, route }] of source.subscriptions.entries()) {
    settingsAt(['subscriptions', index, 'service'], name);
    const routes = exportedNames(source.files[`${SERVICES_FOLDER}${name}/index.js`] ?? '');
    if (!routes.includes(route))
      refuse(['subscriptions', index, 'route'], `"${route}" is not exported by ${name}; ${suggest(route, routes)}`);
  }
  for (const name of Object.keys(source.onlyInCache)) settingsAt(['onlyincache', name], name);
  for (const name of source.sites.clockSensitive) settingsAt(['clocksensitive'], name);
  for (const [index, { refusedBy }] of source.strayRequests.entries())
    for (const name of refusedBy) settingsAt(['strayrequests', index, 'refusedby'], name);
  for (const [name, byKey] of Object.entries(source.tunables)) {
    for (const [key, values] of Object.entries(byKey))
      for (const each of values) checkValue(['tunables', name], name, key, each);
  }

  const mechanisms = MECHANISMS.flatMap(({ name, family }) => (family === 'config' ? name : []));
  for (const [mechanism, byService] of Object.entries(source.sites.config)) {
    if (!mechanisms.includes(mechanism))
      refuse(['wrongsettings', mechanism], `is not a config mechanism; ${suggest(mechanism, mechanisms)}`);
    for (const [name, byKey] of Object.entries(byService)) {
      for (const [key, wrong] of Object.entries(byKey)) {
        const at = ['wrongsettings', mechanism, name];
        const right = [checkValue(at, name, key, wrong)[key], ...(source.tunables[name]?.[key] ?? [])];
        if (right.includes(wrong))
          refuse([...at, key], `${wrong} is a value that works, by config.yaml or by tunables`);
      }
    }
  }
}
