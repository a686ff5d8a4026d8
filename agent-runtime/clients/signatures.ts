import { z } from 'zod';
import { must } from '../../common/errors.ts';
import { briefingSchema, replySchemaOf, resultSchemaOf } from '../outside/reply-schemas.ts';
import { RECORD_MODEL_CALL } from '../outside/self-report.ts';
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
  /** The JSON Schemas of the arguments and of the whole reply. */
  schemas(this: void): { inputSchema: object; outputSchema: object };
}

const RUNS_OF = { episode: 'episodes', arena: 'the arena', drill: 'drills' };

export function signatureOf({ name, kind, description, schema }: Omit<Tool, 'run'>, only?: string): Signature {
  const result = shapeOf(must(resultSchemaOf(name), `result of ${name}`), `${pascalCase(name)}Result`);
  const schemas: Signature['schemas'] = () => ({
    inputSchema: z.toJSONSchema(schema, { io: 'input' }),
    outputSchema: replySchemaOf(name),
  });
  return { name, kind, description, only, arguments: fieldsOf(shapeOf(schema, name)), result, schemas };
}

/** The tools that a program can call. */
export function signatures(): Signature[] {
  const listed = everyTool().map(({ tool, modes }) =>
    signatureOf(tool, modes.length > 0 ? `in ${modes.map((mode) => RUNS_OF[mode]).join(' and ')}` : undefined),
  );
  return [...listed, signatureOf(RECORD_MODEL_CALL, "for your own agent's code")];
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
export function summaryOf({ description, only }: Pick<Signature, 'description' | 'only'>): string {
  return only ? `${description} Only ${only}.` : description;
}
