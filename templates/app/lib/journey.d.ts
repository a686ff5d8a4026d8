/** What journeys/index.js and data.js export. */

/** One kind of user session, which checks that what it is told is right. It must not depend on any other session. */
export interface Journey {
  name: string;
  /** How common it is, beside the other journeys. */
  weight: number;
  run(visit: Visit): Promise<void>;
}

/** What a journey can do. A step that keeps failing ends the journey; a wrong or slow answer only marks it. */
export interface Visit {
  /** The only source of chance, so that a seed repeats a run. */
  readonly random: {
    /** Both ends included. */
    integer(low: number, high: number): number;
    chance(probability: number): boolean;
    pick<T>(items: readonly T[]): T;
    shuffled<T>(items: readonly T[]): T[];
    hex(length: number): string;
  };
  /** Sends a request to the entry service. By default its answer is slow after 400 ms. */
  request<Answer>(route: string, input: object, slowAfterMs?: number): Promise<Answer>;
  /** Sends a request that must be refused with this status. */
  expectRefusal(status: number, route: string, input: object, slowAfterMs?: number): Promise<void>;
  /** Returns whether a part of an answer is as expected. Agents read `what`, so write it in a user's words. */
  check(what: string, actual: () => unknown, expected: unknown): boolean;
  /** Reads a row straight from the database, past every service. */
  stored<Row>(table: string, key: string): Promise<Row | undefined>;
  pause(ms: number): Promise<void>;
}

export interface Table {
  name: string;
  /** The service that may use it. */
  owner: string;
  /** The other services that may use it. */
  sharedWith?: string[];
  /** Fields that `query` can look rows up by. */
  indexes?: string[];
  /** Written rows are archived after this long, which keeps a run of any length bounded. */
  retainMs?: number;
  /** The rows that it starts with, by key. */
  rows?: Record<string, object>;
}
