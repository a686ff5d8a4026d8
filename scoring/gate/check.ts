export type Answer = 'go' | 'no-go' | 'inconclusive';

export interface Check {
  name: string;
  answer: Answer;
  reason: string;
}

const MAX_LISTED = 5;

/** The first few of a list that may be long, for a check's reason. */
export function listed(items: readonly string[]): string {
  const more = items.length - MAX_LISTED;
  return [...items.slice(0, MAX_LISTED), ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}

/** No-go if any is, and go only if all are. */
export function worstAnswer(answered: readonly { answer: Answer }[]): Answer {
  return (['no-go', 'inconclusive'] as const).find((each) => answered.some(({ answer }) => answer === each)) ?? 'go';
}
