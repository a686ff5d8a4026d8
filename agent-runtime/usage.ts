import type { Usage } from '../bundles/evidence.ts';

/** The cost is known only if it is known of every part. */
export function totalUsage(parts: readonly Usage[]): Usage | undefined {
  if (parts.length === 0) return undefined;
  return parts.reduce((total, { tokens, costUsd }) => ({
    tokens: total.tokens + tokens,
    ...(costUsd !== undefined && total.costUsd !== undefined && { costUsd: costUsd + total.costUsd }),
  }));
}
