import { describedAs, type JsonSchema, jsonSchemaOf } from './field-forms.ts';
import type { CommandName } from './option.ts';
import { type NamedOption, optionsFor } from './option-table.ts';
import { spelled } from './problems.ts';

/** How the table's entries read in `--help`, in the manual and in a JSON Schema. */

export const JSON_SCHEMA_DIALECT = 'http://json-schema.org/draft-07/schema#';

/** In Markdown. */
export function meaningOf({ help, schema }: NamedOption): string {
  return describedAs(schema).repeats ? `${help}; may be repeated` : help;
}

/** In Markdown, and empty if there is no default. */
export function defaultTextOf({ default: given, defaultText }: NamedOption): string {
  return defaultText ?? (given === undefined ? '' : `\`${given}\``);
}

/** Plain text, with the default. */
export function descriptionOf(option: NamedOption): string {
  const text = meaningOf(option) + (defaultTextOf(option) && ` (default: ${defaultTextOf(option)})`);
  return text.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replaceAll('`', '');
}

/** Describes a command's config file in its usual spelling. The command itself also takes other letter case, and more. */
export function configFileSchema(command: CommandName): JsonSchema {
  const properties = optionsFor(command).map((option) => [
    spelled(option.name),
    { description: descriptionOf(option), ...jsonSchemaOf(option.schema) },
  ]);
  return {
    $schema: JSON_SCHEMA_DIALECT,
    title: `A config file of marathon ${command}`,
    type: 'object',
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}
