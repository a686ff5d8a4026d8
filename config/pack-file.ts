import { z } from 'zod';
import { type App, serviceFolder } from '../apps/app.ts';
import { APP_NAMES, loadApp } from '../apps/index.ts';
import { settingProblems } from '../changes/config-lint.ts';
import { applyEdits, EditConflict } from '../changes/edits.ts';
import { codeOf, settingsOf } from '../changes/layout.ts';
import { changesOf } from '../changes/library.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import type { PackedDefect } from '../faults/packs/pack.ts';
import { ZONES } from '../venues/application.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';
import { choice, text, typed, yesOrNo } from './fields.ts';
import { checked, fieldsAt, fileNamer } from './problems.ts';
import { type Path, readYamlFile } from './yaml-file.ts';

const MAX_DEFECTS = 5000;

export const packName = typed('a name of letters, digits, - and _', (value, complain) =>
  /^[\w-]{1,60}$/.test(value) ? value : complain('is not a name of up to 60 letters, digits, - and _'),
);
const code = z.string({ error: 'must be a piece of code; write "" for none' }).max(100_000);

const defectSchema = z.strictObject(
  {
    name: packName,
    mechanism: packName.optional(),
    service: text('a service', 60),
    change: text("one of the service's changes", 200).optional(),
    file: text("one of the service's files", 200).optional(),
    edits: z
      .array(z.strictObject({ find: code.min(1, 'is empty'), replace: code }), {
        error: 'must be a list, each with find and replace',
      })
      .min(1, 'is empty')
      .optional(),
    setting: text("one of the service's settings", 200).optional(),
    value: text('the wrong value', 1000).optional(),
    zones: choice(['one', 'both']).optional(),
  },
  { error: ({ code: kind }) => (kind === 'invalid_type' ? 'must have the fields name and service' : undefined) },
);

export const fileSchema = z.strictObject(
  {
    name: packName,
    app: text('an application', 60),
    faults: z
      .array(defectSchema, { error: 'must be a list of faults, each starting with "- "' })
      .min(1, 'lists no fault')
      .max(MAX_DEFECTS),
  },
  { error: ({ code: kind }) => (kind === 'invalid_type' ? 'must have the fields name, app and faults' : undefined) },
);

export interface PackFile {
  name: string;
  app: App;
  defects: PackedDefect[];
}

type Written = z.infer<typeof defectSchema>;
type Refuse = (at: Path, why: string) => never;

/**
 * A pack's defects as a person or `faults generate` wrote them, each checked against the application's source. A pack
 * for an application in a folder needs that application to be `given`.
 */
export function readPackFile(path: string, given?: App): PackFile {
  const file = readYamlFile(path);
  const nameOf = fileNamer(file);
  const { name, faults, ...rest } = checked(fileSchema, file.value, nameOf, (at) => fieldsAt(fileSchema, at));
  const wanted = rest.app.toLowerCase();
  if (wanted !== given?.name && !APP_NAMES.includes(wanted)) {
    throw new InputError(
      `${nameOf(['app'])} "${rest.app}" is not built in; name its folder with --app, or ${suggest(wanted, APP_NAMES)}`,
    );
  }
  const app = wanted === given?.name ? given : loadApp(wanted);
  const services = app.services.map((service) => service.name);
  const defects = faults.map((written, index): PackedDefect => {
    const refuse: Refuse = (at, why) => {
      throw new InputError(`${nameOf(['faults', index, ...at])} ${why}`);
    };
    const { mechanism = 'defect', service } = written;
    if (faults.findIndex((other) => other.name === written.name) < index)
      refuse(['name'], `"${written.name}" is used twice`);
    if (!services.includes(service))
      refuse(['service'], `"${service}" is not in ${app.name}; ${suggest(service, services)}`);
    const isCode = written.edits !== undefined;
    const misplaced = (isCode ? (['setting', 'value', 'zones'] as const) : (['file', 'change'] as const)).find(
      (field) => field in written,
    );
    if (misplaced) refuse([misplaced], isCode ? 'does not go with edits' : 'needs edits');
    return {
      name: written.name,
      mechanism,
      service,
      ...(isCode ? editsOf(app, written, refuse) : settingOf(app, written, refuse)),
    };
  });
  return { name, app, defects };
}

function editsOf(
  app: App,
  { service, change, file = 'index.js', edits = [] }: Written,
  refuse: Refuse,
): { change?: string; file: string; edits: NonNullable<Written['edits']> } {
  const folder = serviceFolder(app, service);
  const changes = changesOf(app, service);
  const slugs = changes.map(({ slug }) => slug);
  if (change !== undefined && !slugs.includes(change))
    refuse(['change'], `"${change}" is not a change of ${service}; ${suggest(change, slugs)}`);
  const knownGood = codeOf(app, changes.find(({ slug }) => slug === change)?.after ?? app.files, service);
  const files = Object.keys(knownGood).map((each) => each.slice(folder.length));
  if (!files.includes(file)) refuse(['file'], `"${file}" is not code of ${service}; ${suggest(file, files)}`);
  let tree = knownGood;
  for (const [index, edit] of edits.entries()) {
    try {
      tree = applyEdits(tree, [{ kind: 'text', path: folder + file, ...edit }]).tree;
    } catch (error) {
      if (!(error instanceof EditConflict)) throw error;
      refuse(['edits', index, 'find'], `must occur exactly once, but ${error.message}`);
    }
  }
  if (tree[folder + file] === knownGood[folder + file]) refuse(['edits'], 'change nothing');
  return { ...(change !== undefined && { change }), file, edits };
}

function settingOf(
  app: App,
  { service, setting, value: given, zones = 'both' }: Written,
  refuse: Refuse,
): { setting: string; value: SettingValue; zones: 'one' | 'both' } {
  if (setting === undefined || given === undefined) return refuse([], 'needs either edits, or a setting and its value');
  const knownGood = settingsOf(app, app.files, service, ZONES[0]);
  if (!Object.hasOwn(knownGood, setting))
    refuse(['setting'], `"${setting}" is not one of ${service}'s; ${suggest(setting, Object.keys(knownGood))}`);
  const asNumber = /^-?\d+(\.\d+)?$/.test(given) ? Number(given) : given;
  const readings: Record<string, SettingValue | undefined> = {
    number: asNumber,
    boolean: yesOrNo.safeParse(given).data,
  };
  const value = readings[typeof knownGood[setting]] ?? given;
  const [problem] = settingProblems({ ...knownGood, [setting]: value }, knownGood);
  if (problem) refuse(['value'], `would not pass the config linter: ${problem}`);
  if (value === knownGood[setting]) refuse(['value'], 'is the value that the setting already has');
  return { setting, value, zones };
}
