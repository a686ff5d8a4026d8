import { must } from '../../common/errors.ts';
import { briefingSchema, resultSchemaOf } from '../outside/reply-schemas.ts';
import { everyTool } from '../tools/index.ts';
import type { Tool } from '../tools/tool.ts';
import { type Field, fieldsOf, type ObjectShape, pascalCase, type Shape, shapeOf, TypeNames } from './shapes.ts';

/** What a tool takes and gives. */
export interface Signature {
  name: string;
  kind: Tool['kind'];
  description: string;
  /** Who has the tool, unless every agent always does. */
  only: string | undefined;
  arguments: Field[];
  result: Shape;
}

const RUNS_OF = { episode: 'episodes', arena: 'the arena', drill: 'drills' };

export function signatureOf({ name, kind, description, schema }: Omit<Tool, 'run'>, only?: string): Signature {
  const result = shapeOf(must(resultSchemaOf(name), `result of ${name}`), `${pascalCase(name)}Result`);
  return { name, kind, description, only, arguments: fieldsOf(shapeOf(schema, name)), result };
}

/** The tools that a program can call. */
export function signatures(): Signature[] {
  return everyTool().map(({ tool, modes }) =>
    signatureOf(tool, modes.length > 0 ? `in ${modes.map((mode) => RUNS_OF[mode]).join(' and ')}` : undefined),
  );
}

/** What a client declares: the briefing's and the tools' types, and a method for each tool. */
export function clientParts(): { types: ObjectShape[]; methods: Signature[] } {
  const names = new TypeNames();
  names.declare(shapeOf(briefingSchema, 'Briefing'), 'Briefing');
  const methods = signatures().map((signature) => {
    const owner = pascalCase(signature.name);
    return {
      ...signature,
      arguments: signature.arguments.map((field) => ({ ...field, shape: names.declare(field.shape, owner) })),
      result: names.declare(signature.result, owner),
    };
  });
  return { types: names.declared, methods };
}

/** A field's description, default and limits, as sentences. */
export function noteOn({ description, default: usual, limits }: Field): string {
  const parts = [description, usual !== undefined && `by default ${JSON.stringify(usual)}`, limits.join(', ')];
  return parts.flatMap((part) => (part ? `${part.charAt(0).toUpperCase()}${part.slice(1)}.` : [])).join(' ');
}

/** A tool's description, with who has it. */
export function summaryOf({ description, only }: Signature): string {
  return only ? `${description} Only ${only}.` : description;
}
