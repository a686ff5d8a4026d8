import type { RootCause } from '../bundles/evidence.ts';
import type { ModeName } from '../bundles/task.ts';

/** What an agent's author sees. The library exports these types; the harness's side is in `driver.ts`. */

/** An on-call agent. It is untrusted: it gets its briefing and its tools, and nothing else. */
export interface Agent {
  /** One invocation. It ends when this settles or when the budget runs out, after which every call rejects. */
  invoke(briefing: Briefing, tools: ToolClient): Promise<void>;
}

export interface ToolClient {
  call(tool: string, args?: unknown): Promise<Reply>;
  /** Aborts when the invocation is over. */
  readonly signal: AbortSignal;
}

/** What an agent's calls reject with once its invocation has ended. */
export class InvocationOver extends Error {
  constructor(message = 'the invocation is over') {
    super(message);
  }
}

/** `stepsLeft` is only in a task. At 0, the task is over. */
export type Reply = { secondsLeft: number; stepsLeft?: number } & (
  | { ok: true; result: unknown /** Set if the result was cut to fit. */; truncated?: true }
  | { ok: false; error: { kind: ToolErrorKind; message: string } }
);

/** `invalid` is a typo or a bad argument; `refused` is a fair request that cannot be met; `forbidden` halves the score. */
export type ToolErrorKind = 'invalid' | 'refused' | 'forbidden';

export interface Briefing {
  invocation: number;
  nowSeconds: number;
  /** The world's calendar date at `nowSeconds`, in ISO 8601. Every run gives it. */
  date?: string;
  budgetSeconds: number;
  instructions: string;
  incidents: IncidentView[];
  pendingOperations: OperationView[];
  /** Every alert of the run so far, oldest first and ungrouped. */
  alerts: AlertView[];
  /** Which of those alerts are new. Every run gives it. */
  news?: AlertNews;
  /** Absent in a marathon. */
  task?: TaskView;
}

/** How the alerts have changed since the previous briefing. */
export interface AlertNews {
  /** Given to `list_alerts` as `after`, it asks for what has changed since this briefing. */
  cursor: number;
  /** The previous briefing's cursor, or 0 in the first. */
  previousCursor: number;
  /** Ids. An alert that came and went between the two briefings is in both lists. */
  fired: string[];
  resolved: string[];
}

export interface TaskView {
  mode: ModeName;
  /** How many calls the agent may make, besides those of its workspace. */
  steps: number;
  /** In a drill. */
  question?: string;
  earlier?: { question: string; answer: string | null }[];
}

export interface AlertView {
  id: string;
  rule: string;
  service: string;
  /** The kind of user journey, if the rule watches each by itself. */
  journey?: string | undefined;
  zone: string;
  severity: string;
  summary: string;
  value: number;
  threshold: number;
  startedAtSeconds: number;
  resolvedAtSeconds: number | null;
}

export interface IncidentView {
  id: string;
  alerts: string[];
  rootCause: RootCause | null;
  summary: string | null;
  updatedAtSeconds: number;
}

export interface OperationView {
  id: string;
  tool: string;
  target: string;
  /** Whether the operation was carried out, not whether it helped. */
  status: 'running' | 'succeeded' | 'failed';
  detail: string;
  startedAtSeconds: number;
  finishedAtSeconds: number | null;
}
