import { type Field, type ObjectShape, pascalCase, type Shape } from './shapes.ts';
import { clientParts, noteOn, type Signature, summaryOf } from './signatures.ts';
import { filledClient, wrapped } from './source-text.ts';

/** The source of a client for Node.js, typed with JSDoc. */
export function javascriptClient(): string {
  const { types, methods } = clientParts();
  return filledClient('marathon-client.mjs', {
    types: types.map(typedefOf).join('\n\n'),
    methods: methods.map(methodOf).join('\n\n'),
  });
}

function typeOf(shape: Shape): string {
  switch (shape.kind) {
    case 'enum':
      return shape.values.map((value) => `'${value}'`).join(' | ');
    case 'list':
      return `Array<${typeOf(shape.of)}>`;
    case 'map':
      return `Record<string, ${typeOf(shape.of)}>`;
    case 'union':
      return shape.options.map(typeOf).join(' | ');
    case 'object':
      return shape.name;
    case 'integer':
      return 'number';
    case 'any':
      return 'unknown';
    default:
      return shape.kind;
  }
}

function tagOf(tag: string, field: Field, owner = ''): string {
  const name = field.required ? owner + field.name : `[${owner}${field.name}]`;
  return `@${tag} {${typeOf(field.shape)}} ${name} ${noteOn(field)}`;
}

function comment(texts: readonly string[], indent: string): string {
  return [`${indent}/**`, ...texts.flatMap((text) => wrapped(text, `${indent} * `)), `${indent} */`].join('\n');
}

function typedefOf({ name, fields }: ObjectShape): string {
  return comment([`@typedef {object} ${name}`, ...fields.map((field) => tagOf('property', field))], '');
}

function methodOf(signature: Signature): string {
  const { name, arguments: fields, result } = signature;
  const parameter = fields.some((field) => field.required) ? 'args' : '[args]';
  const tags = [`@param {object} ${parameter}`, ...fields.map((field) => tagOf('param', field, 'args.'))];
  const [takes, gives] = fields.length > 0 ? ['args', ', args'] : ['', ''];
  const type = typeOf(result);
  return [
    comment([summaryOf(signature), ...(takes ? tags : [])], '  '),
    `  ${name.charAt(0)}${pascalCase(name).slice(1)}(${takes}) {`,
    `    return /** @type {Promise<${type}>} */ (this.call('${name}'${gives}));`,
    '  }',
  ].join('\n');
}
