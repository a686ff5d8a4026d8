import { join } from 'node:path';
import { z } from 'zod';
import { type FolderSource, SERVICES_FOLDER } from '../../apps/folder.ts';
import { DATA_MODULE, exportsOf, isJourneyCode, JOURNEYS_MODULE } from '../../apps/folder-modules.ts';
import { splicesIn } from '../../changes/splices.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { compileModule } from '../../venues/runtime/compile.ts';
import type { Settings } from '../../venues/runtime/settings.ts';
import { lineAt } from '../text-file.ts';

/** Checks the folder's JavaScript: that it parses, and that the journeys and the tables have the right form. */

type Files = FolderSource['files'];

const MAX_ROWS_KIB = 200;
const UNREPEATABLE = /^(Math\.random|Date\.now|performance\.now|new Date(\(\))?)$/;

export function checkModules(folder: string, files: Files, settings: ReadonlyMap<string, Settings>): void {
  const scripts = Object.entries(files).filter(([path]) => path.endsWith('.js'));
  for (const [path, text] of scripts) checkSyntax(join(folder, path), path, text);
  for (const [path, text] of scripts.filter(([each]) => isJourneyCode(each))) {
    const [use] = splicesIn(text, ({ node, textOf }) => (UNREPEATABLE.test(textOf(node)) ? '' : undefined));
    if (!use) continue;
    throw new InputError(
      `${join(folder, path)}:${lineAt(text, use.node.start)}: with ${text.slice(use.node.start, use.node.end)} a seed would not repeat a run; use visit.random, or a fixed value`,
    );
  }
  // A module is loaded before those that usually import it, so that an error is put down to the right file.
  const helpers = Object.keys(files).filter((path) => isJourneyCode(path) && path !== JOURNEYS_MODULE);
  for (const path of helpers) loaded(folder, files, path);
  checkExport(folder, files, DATA_MODULE, 'TABLES', tablesSchema(settings));
  checkExport(folder, files, JOURNEYS_MODULE, 'JOURNEYS', journeysSchema);
}

function checkSyntax(place: string, path: string, text: string): void {
  try {
    compileModule(path, text);
  } catch (error) {
    const [, cause = messageOf(error), line] = /^(.*) \((\d+):\d+\)$/.exec(messageOf(error)) ?? [];
    throw new InputError(`${place}${line ? `:${line}` : ''}: ${cause}`);
  }
}

function loaded(folder: string, files: Files, path: string): Record<string, unknown> {
  try {
    return exportsOf(files, path);
  } catch (error) {
    const cause = messageOf(error);
    const hint = cause.startsWith('Cannot find')
      ? `; it can import only ${DATA_MODULE} and the files of journeys/`
      : '';
    throw new InputError(`${join(folder, path)}: cannot be loaded: ${cause}${hint}`);
  }
}

function checkExport(folder: string, files: Files, path: string, name: string, schema: z.ZodType): void {
  const [issue] = schema.safeParse(loaded(folder, files, path)[name]).error?.issues ?? [];
  if (issue) throw new InputError(`${join(folder, path)}: ${z.core.toDotPath([name, ...issue.path])} ${issue.message}`);
}

/** An exported array of objects, each with a name that no other has. */
function namedList<Shape extends z.ZodRawShape>(shape: Shape, form: RegExp, formText: string): z.ZodArray<z.ZodType> {
  const fields = ['name', ...Object.keys(shape)];
  const name = z.string(`must be ${formText}`).regex(form, `must be ${formText}`);
  const item = z.strictObject(
    { name, ...shape },
    {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `cannot have the field ${issue.keys[0]}; ${suggest(issue.keys[0] ?? '', fields)}`
          : 'must be an object',
    },
  );
  return z.array<z.ZodType>(item, 'must be exported, as an array').superRefine((items, context) => {
    const names = items.map((each) => String(Object(each).name));
    const twice = names.findIndex((each, index) => names.indexOf(each) < index);
    if (twice !== -1)
      context.addIssue({ code: 'custom', path: [twice, 'name'], message: `"${names[twice]}" is used twice` });
  });
}

const positive = z.number('must be a number above 0').positive('must be a number above 0');

const journeysSchema = namedList(
  { weight: positive, run: z.custom((value) => typeof value === 'function', 'must be an async function of a visit') },
  /^[a-z][a-z0-9-]{0,39}$/,
  'a name of up to 40 small letters, digits and -',
).min(1, 'has no journey');

function tablesSchema(settings: ReadonlyMap<string, Settings>): z.ZodType {
  const services = [...settings.keys()];
  const user = z.string("must be a service's name").superRefine((service, context) => {
    const its = settings.get(service);
    if (!its) context.addIssue(`"${service}" is not a service; ${suggest(service, services)}`);
    else if (!('db.address' in its))
      context.addIssue(
        `"${service}" has no database; add "db.address: db:5432" to ${SERVICES_FOLDER}${service}/config.yaml`,
      );
  });
  const field = z
    .string("must be a field's name")
    .regex(/^\w{1,30}$/, "must be a field's name, of up to 30 letters, digits and _");
  const row = z.custom(
    (value) => z.record(z.string(), z.json()).safeParse(value).success,
    'must be an object of JSON values',
  );
  return namedList(
    {
      owner: user,
      sharedWith: z.array(user, 'must be an array of services').optional(),
      indexes: z.array(field, 'must be an array of fields').optional(),
      retainMs: positive.optional(),
      rows: z.record(z.string(), row, 'must be an object that has each row under its key').optional(),
    },
    /^[a-z][a-z0-9_]{0,29}$/,
    'a name of up to 30 small letters, digits and _',
  ).refine((tables) => JSON.stringify(tables).length <= MAX_ROWS_KIB * 1024, {
    error: `has over ${MAX_ROWS_KIB} KiB of rows`,
    when: ({ issues }) => issues.length === 0,
  });
}
