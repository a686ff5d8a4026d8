/** Whether a fault reached a stage, why, and the sequence numbers of the events that say so. */
export interface Verdict {
  reached: boolean;
  reason: string;
  events: number[];
}

export function verdict(reached: boolean, reason: string, events: readonly { seq: number }[]): Verdict {
  return { reached, reason, events: [...new Set(events.map((event) => event.seq))].sort((a, b) => a - b) };
}
