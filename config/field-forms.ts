import { z } from 'zod';

/** A field's schema parses text, so it cannot itself say how the value looks in `--help` or to an editor. This records that. */

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Form {
  /** Stands for the value in `--help`. A switch has none. */
  value: string | undefined;
  /** The flag may be given several times. */
  repeats?: boolean;
  json: JsonSchema;
}

const TEXT: Form = { value: 'text', json: { type: 'string' } };
const forms = new WeakMap<z.ZodType, Form>();

export function describe<Schema extends z.ZodType>(schema: Schema, form: Partial<Form>): Schema {
  forms.set(schema, { ...TEXT, ...form });
  return schema;
}

export function isDescribed(schema: z.ZodType): boolean {
  return forms.has(schema);
}

export function describedAs(schema: z.ZodType): Form {
  return forms.get(schema) ?? TEXT;
}

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return describedAs(schema).json;
}
