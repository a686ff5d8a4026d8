import { z } from 'zod';
import type { Price } from '../agent-runtime/settings.ts';
import { dollars, text } from './fields.ts';
import { checked, fileNamer } from './problems.ts';
import { readYamlFile } from './yaml-file.ts';

const entrySchema = z.strictObject(
  {
    model: text("a model's name", 200),
    input: dollars,
    output: dollars,
    cachedinput: dollars.optional(),
    cachewrite: dollars.optional(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have the fields model, input and output' : undefined) },
);

export const fileSchema = z.strictObject(
  { prices: z.array(entrySchema, { error: 'must be a list of models, each starting with "- "' }) },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have a field prices, with a list of models' : undefined) },
);

/** Reads a user's prices for a million tokens, by model. The prices for caching default to the price of input. */
export function readPricesFile(path: string): Map<string, Price> {
  const file = readYamlFile(path);
  const { prices } = checked(fileSchema, file.value, fileNamer(file), (at) =>
    at.length === 0 ? ['prices'] : ['model', 'input', 'output', 'cached-input', 'cache-write'],
  );
  return new Map(
    prices.map(({ model, input, output, cachedinput = input, cachewrite = input }) => [
      model.replace(/^(openai|anthropic|bedrock|vertex)\//, ''),
      { input, output, cachedInput: cachedinput, cacheWrite: cachewrite },
    ]),
  );
}
