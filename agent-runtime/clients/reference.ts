import { groupBy, unique } from '../../common/collections.ts';
import { NEXT_INVOCATION } from '../agents/outside/external.ts';
import { END_INVOCATION } from '../agents/outside/webhook.ts';
import { type Field, fieldsOf, type Shape } from './shapes.ts';
import { noteOn, type Signature, signatureOf, signatures } from './signatures.ts';

/** The tools' arguments and results as tables, for `marathon tools` and the manual. */

/** A field, its type and what it means. A nested field has a path such as `alerts[].id`, and an optional one ends in `?`. */
export type Row = [field: string, type: string, meaning: string];

export interface ToolReference extends Pick<Signature, 'name' | 'kind' | 'description' | 'only' | 'schemas'> {
  arguments: Row[];
  result: Row[];
}

export function toolReferences(): ToolReference[] {
  const all = [
    ...signatures(),
    signatureOf(NEXT_INVOCATION, 'for an attached agent'),
    signatureOf(END_INVOCATION, 'for a webhook'),
  ];
  return all.map((each) => ({ ...each, arguments: rowsOf(each.arguments, ''), result: rowsIn(each.result, '') }));
}

function rowsOf(fields: readonly Field[], prefix: string): Row[] {
  return fields.flatMap((field): Row[] => [
    [`${prefix}${field.name}${field.required ? '' : '?'}`, typeText(field.shape), noteOn(field)],
    ...rowsIn(field.shape, prefix + field.name),
  ]);
}

/** The rows of whatever objects a value is or holds. Of several forms, a field is required only if all have it. */
function rowsIn(shape: Shape, path: string): Row[] {
  if (shape.kind === 'list') return rowsIn(shape.of, `${path}[]`);
  const options = shape.kind === 'union' ? shape.options : [shape];
  const forms = options.map(fieldsOf).filter((fields) => fields.length > 0);
  const merged = [...groupBy(forms.flat(), ({ name }) => name).values()].flatMap((same) =>
    same.slice(0, 1).map((field) => ({ ...field, required: same.filter((f) => f.required).length === forms.length })),
  );
  const lists = options.filter(({ kind }) => kind === 'list');
  return [...rowsOf(merged, path && `${path}.`), ...lists.flatMap((list) => rowsIn(list, path))];
}

function typeText(shape: Shape): string {
  if (shape.kind === 'enum') return shape.values.map((value) => JSON.stringify(value)).join(', ');
  if (shape.kind === 'union') return unique(shape.options.map(typeText)).join(' or ');
  if (shape.kind === 'list') return `list of ${typeText(shape.of)}`;
  return shape.kind === 'map' ? 'object' : shape.kind;
}
