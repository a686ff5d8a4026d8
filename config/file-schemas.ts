import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { fileSchema as adjudication } from './adjudication-file.ts';
import { fileSchema as app } from './app-file.ts';
import { manifestSchema as application } from './app-folder/manifest.ts';
import { fileSchema as drill } from './drill-file.ts';
import { isDescribed, type JsonSchema, jsonSchemaOf } from './field-forms.ts';
import { fileSchema as mustPass } from './must-pass-file.ts';
import { COMMANDS } from './option.ts';
import { configFileSchema, JSON_SCHEMA_DIALECT } from './option-text.ts';
import { fileSchema as pack } from './pack-file.ts';
import { fileSchema as prices } from './prices-file.ts';
import { spelled } from './problems.ts';
import { fileSchema as schedule } from './schedule-file.ts';

/** JSON Schemas of the files that users write, for their editors. They check fields and shapes; the commands check the rest. */

const FILES: Readonly<Record<string, [title: string, schema: z.ZodType]>> = {
  schedule: ['A schedule file', schedule],
  'must-pass': ['A file of faults that must be won', mustPass],
  drill: ['A drill', drill],
  pack: ['The pack.yaml of a fault pack', pack],
  app: ['The app.yaml of an application on a cluster', app],
  application: ["The application.yaml of an application's folder", application],
  prices: ['A file of prices', prices],
  adjudication: ["A file of reviewers' verdicts", adjudication],
};

const SCALAR: JsonSchema = { anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] };

export const SCHEMA_NAMES: readonly string[] = [...COMMANDS, ...Object.keys(FILES)];

/** Takes one of `SCHEMA_NAMES`, or `submit`. */
export function schemaNamed(name: string): JsonSchema | undefined {
  const command = COMMANDS.find((each) => each === (name === 'submit' ? 'run' : name));
  if (command) return configFileSchema(command);
  const [title, schema] = Object.entries(FILES).find(([key]) => key === name)?.[1] ?? [];
  return schema && { $schema: JSON_SCHEMA_DIALECT, title, ...formOf(schema) };
}

/** A value as an editor reads it from YAML. The commands read every scalar as text, so any scalar will do for a text. */
function formOf(schema: z.core.$ZodType): JsonSchema {
  if (schema instanceof z.ZodType && isDescribed(schema)) return widened(jsonSchemaOf(schema));
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return formOf(schema.unwrap());
  if (schema instanceof z.ZodNullable) return { anyOf: [formOf(schema.unwrap()), { type: 'null' }] };
  if (schema instanceof z.ZodPipe) return formOf(schema.in);
  if (schema instanceof z.ZodArray) return { type: 'array', items: formOf(schema.element) };
  if (schema instanceof z.ZodUnion) return { anyOf: schema.options.map(formOf) };
  if (schema instanceof z.ZodRecord) return { type: 'object', additionalProperties: formOf(schema.valueType) };
  if (schema instanceof z.ZodString) return SCALAR;
  if (!(schema instanceof z.ZodObject)) return {};
  const fields = Object.entries<z.core.$ZodType>(schema.shape).map(([key, field]) => [spelled(key), field] as const);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(([key, field]) => [key, formOf(field)])),
    required: fields.flatMap(([key, field]) => (z.safeParse(field, undefined).success ? [] : key)),
    additionalProperties: false,
  };
}

/** These files have lists of numbers that are read as text, say `yes` and `no`, and write kinds as Kubernetes does. */
function widened(form: JsonSchema): JsonSchema {
  if (form.type === 'boolean') return { anyOf: [form, { enum: ['yes', 'no'] }] };
  if (form.enum) return { anyOf: [form, { type: 'string', pattern: `^(${form.enum.map(inAnyCase).join('|')})$` }] };
  if (!form.anyOf?.some(({ type }) => type === 'array')) return form;
  const isText = (each: unknown): boolean => isDeepStrictEqual(each, { type: 'string' });
  return {
    anyOf: form.anyOf.map((each) => (isText(each) ? SCALAR : isText(each.items) ? { ...each, items: SCALAR } : each)),
  };
}

/** A JSON Schema's pattern has no flags. */
function inAnyCase(word: unknown): string {
  return String(word).replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}
