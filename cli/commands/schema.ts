import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { SCHEMA_NAMES, schemaNamed } from '../../config/file-schemas.ts';
import { printJson, printLines } from '../exit.ts';

export function schema(name: string, { json }: { json?: boolean }): void {
  const found = schemaNamed(name);
  if (!found) {
    const what = 'is not a command that takes a config file, or a kind of file';
    throw new InputError(`"${name}" ${what}; ${suggest(name, SCHEMA_NAMES)}`);
  }
  if (json) printJson(found);
  else printLines([JSON.stringify(found, null, 2)]);
}
