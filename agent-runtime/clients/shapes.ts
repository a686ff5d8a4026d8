import { z } from 'zod';

/** The types of the tools' arguments and results, in a form from which clients and the manual are written. */

type Schema = z.core.JSONSchema.JSONSchema;

export type Shape =
  | { kind: 'string' | 'number' | 'integer' | 'boolean' | 'null' | 'any' }
  | { kind: 'enum'; values: string[] }
  | { kind: 'list' | 'map'; of: Shape }
  | { kind: 'union'; options: Shape[] }
  | ObjectShape;

export interface ObjectShape {
  kind: 'object';
  /** The schema's title or, failing that, a name made from the field that holds it. */
  name: string;
  fields: Field[];
}

export interface Field {
  name: string;
  shape: Shape;
  required: boolean;
  description: string | undefined;
  default: unknown;
  /** Its bounds, in words. */
  limits: string[];
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** `name` is for the shape itself, if it is an object with no title. */
export function shapeOf(schema: z.ZodType, name: string): Shape {
  return shapeIn(z.toJSONSchema(schema, { io: 'input' }), name);
}

export function fieldsOf(shape: Shape): Field[] {
  return shape.kind === 'object' ? shape.fields : [];
}

function shapeIn(schema: Schema, name: string): Shape {
  const { type, title = name, properties = {}, required = [], items, additionalProperties } = schema;
  const options =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(type) ? type.map((one) => ({ type: one })) : undefined);
  if (options) return unionOf(options.map((option) => shapeIn(option, title)));
  if (schema.enum) return { kind: 'enum', values: schema.enum.map(String) };
  if (type === 'array') return { kind: 'list', of: shapeIn(asSchema(items), singular(title)) };
  if (type !== 'object') return { kind: typeof type === 'string' ? type : 'any' };
  if (Object.keys(properties).length === 0) return { kind: 'map', of: shapeIn(asSchema(additionalProperties), title) };
  const fields = Object.entries(properties).map(([key, given]): Field => {
    const field = asSchema(given);
    return {
      name: key,
      shape: shapeIn(field, pascalCase(key)),
      required: required.includes(key),
      description: field.description,
      default: field.default,
      limits: limitsOf(field),
    };
  });
  return { kind: 'object', name: title, fields };
}

function asSchema(given: unknown): Schema {
  return typeof given === 'object' && given !== null ? (given as Schema) : {};
}

function unionOf(shapes: readonly Shape[]): Shape {
  return { kind: 'union', options: shapes.flatMap((shape) => (shape.kind === 'union' ? shape.options : shape)) };
}

function singular(name: string): string {
  return name.replace(/(?<=ch|x)es$|(?<!ie|s)s$/, '');
}

/** Zod bounds every integer by the largest that JavaScript holds exactly, which is not worth saying. */
function limitsOf({ minimum, exclusiveMinimum, maximum, multipleOf, maxLength, maxItems }: Schema): string[] {
  const bounds = [
    [minimum, 'at least #'],
    [exclusiveMinimum, 'more than #'],
    [maximum, 'at most #'],
    [multipleOf, 'a multiple of #'],
    [maxLength, 'at most # characters'],
    [maxItems, 'at most # items'],
  ] as const;
  return bounds.flatMap(([bound, words]) =>
    typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? words.replace('#', String(bound)) : [],
  );
}

/** Gives each distinct object a name of its own, for a client that declares its types. */
export class TypeNames {
  /** Every object that has been named, each after those that it holds. */
  readonly declared: ObjectShape[] = [];
  readonly #byFields = new Map<string, ObjectShape>();

  /** The shape, with its objects renamed. A name that another object has gets `owner` before it, and then a number. */
  declare(shape: Shape, owner: string): Shape {
    if (shape.kind === 'list' || shape.kind === 'map') return { ...shape, of: this.declare(shape.of, owner) };
    if (shape.kind === 'union') return { ...shape, options: shape.options.map((each) => this.declare(each, owner)) };
    if (shape.kind !== 'object') return shape;
    const fields = shape.fields.map((field) => ({ ...field, shape: this.declare(field.shape, owner) }));
    const key = JSON.stringify(fields.map(({ name, shape: type, required }) => [name, type, required]));
    const known = this.#byFields.get(key);
    if (known) return known;
    const named = { ...shape, fields, name: this.#freeName(shape.name, owner) };
    this.#byFields.set(key, named);
    this.declared.push(named);
    return named;
  }

  #freeName(wanted: string, owner: string): string {
    const isFree = (name: string): boolean => this.declared.every((each) => each.name !== name);
    if (isFree(wanted)) return wanted;
    const longer = wanted.startsWith(owner) ? wanted : owner + wanted;
    let name = longer;
    for (let number = 2; !isFree(name); number++) name = `${longer}${number}`;
    return name;
  }
}
