import type { RootCause } from '../bundles/evidence.ts';

/** An on-call agent. It is untrusted: it gets its briefing and its tools, and nothing else. */
export interface Agent {
  /** One invocation. It ends when this settles or when the budget runs out, after which every call rejects. */
  invoke(briefing: Briefing, tools: ToolClient): Promise<void>;
}

export interface ToolClient {
  call(tool: string, args?: unknown): Promise<Reply>;
}

export type Reply = { secondsLeft: number } & (
  | { ok: true; result: unknown /** Set if the result was cut to fit. */; truncated?: true }
  | { ok: false; error: { kind: ToolErrorKind; message: string } }
);

/** `invalid` is a typo or a bad argument; `refused` is a fair request that cannot be met; `forbidden` halves the score. */
export type ToolErrorKind = 'invalid' | 'refused' | 'forbidden';

export interface Briefing {
  invocation: number;
  nowSeconds: number;
  budgetSeconds: number;
  instructions: string;
  incidents: IncidentView[];
  pendingOperations: OperationView[];
  /** Every alert of the run so far, oldest first and ungrouped. */
  alerts: AlertView[];
}

export interface AlertView {
  id: string;
  rule: string;
  service: string;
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
