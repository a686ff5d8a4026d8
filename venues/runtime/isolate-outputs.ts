import { z } from 'zod';
import { GuestFailure } from './engine.ts';
import { type Failure, failureFrom, type Outcome } from './isolate.ts';
import { LOG_LEVELS, OPERATION_KINDS } from './protocol.ts';

const id = z.number().int();
const text = z.string();
const operation = z.object({
  id,
  request: id,
  kind: z.enum(OPERATION_KINDS),
  name: text,
  key: text,
  body: text,
  amount: z.number(),
});

/** Sandboxed code can tamper with the runtime beside it, so nothing that comes out is taken on trust. */
const outputsSchema = z.array(
  z.union([
    z.tuple([z.literal('perform'), operation]),
    z.tuple([z.literal('finish'), id, z.union([z.literal(200), id.min(400).max(599)]), text]),
    z.tuple([z.literal('log'), id, z.enum(LOG_LEVELS), text]),
    z.tuple([z.literal('measured'), z.number().nonnegative()]),
    z.tuple([z.literal('failed'), text]),
    z.tuple([z.literal('tested'), z.array(z.object({ name: text, failure: text.optional() }))]),
  ]),
);
export type Output = z.infer<typeof outputsSchema>[number];

/** What the guest wants done after an entry. Throws a `GuestFailure` if the entry failed. */
export function outputsOf(outcome: Outcome): Output[] {
  const result = typeof outcome === 'string' ? parsed(outcome) : outcome;
  if (Array.isArray(result)) return result;
  throw new GuestFailure(result.kind, result.message);
}

function parsed(flushed: string): Output[] | Failure {
  try {
    const outputs = outputsSchema.safeParse(JSON.parse(flushed)).data;
    if (!outputs) return failureFrom('the runtime was tampered with');
    const exhausted = outputs.some((output) => output[0] === 'finish' && output[3] === 'InternalError: out of memory');
    return exhausted ? failureFrom('out of memory') : outputs;
  } catch (error) {
    return failureFrom(error);
  }
}
