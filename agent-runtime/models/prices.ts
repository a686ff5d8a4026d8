import type { Price } from '../settings.ts';
import type { Tokens } from './provider.ts';

type Row = readonly [names: string[], input: number, cachedInput: number, cacheWrite: number, output: number];

/** List prices in US dollars for a million tokens, as published in 2026. */
const LISTED: readonly Row[] = [
  [['claude-fable-5-1'], 10, 0.25, 12.5, 50],
  [['claude-fable-5'], 10, 1, 12.5, 50],
  [['claude-opus-5-5'], 4, 0.2, 5, 20],
  [['claude-opus-5', 'claude-opus-4-8', 'claude-opus-4-7', 'claude-opus-4-6', 'claude-opus-4-5'], 5, 0.5, 6.25, 25],
  [['claude-sonnet-5-5'], 2, 0.1, 2.5, 10],
  [['claude-sonnet-5'], 2, 0.2, 2.5, 10],
  [['claude-sonnet-4-6'], 3, 0.3, 3.75, 15],
  [['claude-haiku-4-5'], 1, 0.1, 1.25, 5],
  [['gpt-5.4'], 2.5, 0.25, 2.5, 15],
  [['gpt-5.4-mini'], 0.75, 0.075, 0.75, 4.5],
  [['gpt-5'], 1.25, 0.125, 1.25, 10],
  [['gpt-4o'], 2.5, 1.25, 2.5, 10],
  [['gpt-4o-mini'], 0.15, 0.075, 0.15, 0.6],
];

/** A dated snapshot costs what its model does. The user's own table comes first. */
export function priceOf(model: string, own: ReadonlyMap<string, Price> = new Map()): Price | undefined {
  const undated = model.replace(/-\d{4}-?\d\d-?\d\d$/, '');
  const listed = LISTED.find(([names]) => names.includes(undated));
  return (
    own.get(model) ??
    own.get(undated) ??
    (listed && { input: listed[1], cachedInput: listed[2], cacheWrite: listed[3], output: listed[4] })
  );
}

export function costOf({ input, output, cached, cacheWritten }: Tokens, price: Price): number {
  return (
    ((input - cached - cacheWritten) * price.input +
      cached * price.cachedInput +
      cacheWritten * price.cacheWrite +
      output * price.output) /
    1e6
  );
}
