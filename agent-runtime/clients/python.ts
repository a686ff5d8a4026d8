import type { Field, ObjectShape, Shape } from './shapes.ts';
import { clientParts, noteOn, type Signature, summaryOf } from './signatures.ts';
import { filledClient, wrapped } from './source-text.ts';

/** The source of a client for Python 3.9 or later. */
export function pythonClient(): string {
  const { types, methods } = clientParts();
  return filledClient('marathon_client.py', {
    types: types.map(classesOf).join('\n\n\n'),
    methods: methods.map(methodOf).join('\n\n'),
  });
}

const SIMPLE = { string: 'str', number: 'float', integer: 'int', boolean: 'bool', null: 'None', any: 'Any' };

function typeOf(shape: Shape): string {
  switch (shape.kind) {
    case 'enum':
      return `Literal[${shape.values.map((value) => JSON.stringify(value)).join(', ')}]`;
    case 'list':
      return `list[${typeOf(shape.of)}]`;
    case 'map':
      return `dict[str, ${typeOf(shape.of)}]`;
    case 'union':
      return shape.options.map(typeOf).join(' | ');
    case 'object':
      return shape.name;
    default:
      return SIMPLE[shape.kind];
  }
}

/** Before Python 3.11, a TypedDict with both required and optional keys takes two classes. */
function classesOf({ name, fields }: ObjectShape): string {
  const required = fields.filter((field) => field.required);
  const optional = fields.filter((field) => !field.required);
  if (optional.length === 0) return classOf(`${name}(TypedDict)`, required);
  if (required.length === 0) return classOf(`${name}(TypedDict, total=False)`, optional);
  return `${classOf(`_${name}(TypedDict)`, required)}\n\n\n${classOf(`${name}(_${name}, total=False)`, optional)}`;
}

function classOf(head: string, fields: readonly Field[]): string {
  const lines = fields.flatMap((field) => [
    ...wrapped(noteOn(field), '    # '),
    `    ${field.name}: ${typeOf(field.shape)}`,
  ]);
  return [`class ${head}:`, ...lines].join('\n');
}

function methodOf(signature: Signature): string {
  const { name, arguments: fields, result } = signature;
  const parameters = fields.map(({ name: key, shape, required }) =>
    required ? `${key}: ${typeOf(shape)}` : `${key}: ${typeOf(shape).replace(/ \| None$/, '')} | None = None`,
  );
  const notes = fields.flatMap((field) => (noteOn(field) ? `${field.name}: ${noteOn(field)}` : []));
  const doc = [summaryOf(signature), ...notes].flatMap((text) => wrapped(text, '        '));
  const given = fields.map((field) => `            ${field.name}=${field.name},\n`).join('');
  return [
    `    def ${name}(`,
    ...['self', ...(fields.length > 0 ? ['*'] : []), ...parameters].map((each) => `        ${each},`),
    `    ) -> ${typeOf(result)}:`,
    '        """',
    ...doc,
    '        """',
    `        return self.call(\n            "${name}",\n${given}        )`,
  ].join('\n');
}
