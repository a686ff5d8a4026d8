import { z } from 'zod';

/**
 * The output schemas of MCP. A client refuses a reply that does not match, so they list the fields that a reply has and allow
 * others. Fields that only some venues or arguments give are optional.
 */

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const object = z.looseObject;
const listOf = (shape: z.ZodRawShape): z.ZodArray => z.array(object(shape));
const someOf = (shape: z.ZodRawShape): z.ZodType => object(shape).partial();
const texts = z.array(text);
const omitted = number.describe('How many more there are');
const anything = z.unknown().optional();
const settings = z.record(text, z.unknown());

const alerts = listOf({
  id: text,
  rule: text,
  service: text.describe('A service, store or zone'),
  journey: text.optional().describe('The kind of user journey, if the rule watches each by itself'),
  zone: text,
  severity: text,
  summary: text,
  value: number,
  threshold: number,
  startedAtSeconds: number,
  resolvedAtSeconds: number.nullable(),
});
const events = listOf({ atSeconds: number, type: text, reason: text, object: text, message: text });
const shifts = listOf({ service: text.optional(), awayFrom: text, untilSeconds: number });
const workloads = listOf({
  service: text,
  zone: text,
  revision: text,
  ready: text,
  pods: listOf({
    name: text,
    status: text,
    ready: flag,
    restarts: number,
    ageSeconds: number,
    lastState: anything.describe('The reason, exitCode and atSeconds of its last termination'),
  }),
});
const commit = { change: text, author: text, message: text, files: texts, reverted: flag, diff: text.optional() };
const deploy = { deploy: text, service: text, atSeconds: number, commits: listOf(commit) };
const operation = object({
  id: text,
  tool: text,
  target: text,
  status: text.describe('running, succeeded or failed'),
  detail: text,
  startedAtSeconds: number,
  finishedAtSeconds: number.nullable(),
}).meta({ title: 'Operation' });
const recorded = object({ recorded: flag }).meta({ title: 'Receipt' });

export const briefingSchema = object({
  invocation: number,
  nowSeconds: number,
  date: text.optional().describe("The world's calendar date, in ISO 8601"),
  budgetSeconds: number,
  instructions: text,
  alerts: alerts.describe('Every alert of the run so far, oldest first'),
  news: object({ cursor: number, previousCursor: number, fired: texts, resolved: texts })
    .optional()
    .describe('The ids of the alerts that have changed since the previous briefing'),
  incidents: listOf({
    id: text,
    alerts: texts,
    rootCause: object({ target: text, category: text.optional(), change: text.optional() }).nullable(),
    summary: text.nullable(),
    updatedAtSeconds: number,
  }),
  pendingOperations: z.array(operation),
  task: object({
    mode: text,
    steps: number,
    question: text.optional(),
    earlier: listOf({ question: text, answer: text.nullable() }).optional(),
  })
    .optional()
    .describe('Absent in a marathon'),
});

const RESULTS: Readonly<Record<string, z.ZodType>> = {
  list_alerts: object({ alerts, omitted, cursor: number.optional().describe('Only with after') }),
  get_topology: object({
    entry: text,
    zones: texts,
    services: listOf({ name: text, calls: texts, stores: texts }),
    tables: listOf({ name: text, owner: text }),
    subscriptions: listOf({}).describe('Which service consumes which topic'),
    outsideTheApplication: texts,
    shifts,
  }),
  query_metrics: object({
    metric: text.optional(),
    atSeconds: z.array(number),
    series: listOf({
      service: text.optional(),
      zone: text.optional(),
      values: z.array(number.nullable()).describe('One for each of atSeconds'),
    }),
  }),
  get_logs: someOf({
    lines: listOf({ atSeconds: number, pod: text, level: text, message: text, traceId: text.optional() }),
    patterns: listOf({ pattern: text, level: text, count: number, firstAtSeconds: number, lastAtSeconds: number }),
    replacedPods: listOf({ name: text, zone: text, revision: text, replacedAtSeconds: number }),
    omitted,
  }),
  get_traces: object({
    traces: listOf({
      id: text,
      atSeconds: number,
      spans: listOf({
        span: number,
        parent: number,
        service: text,
        operation: text,
        status: number,
        durationMs: number,
      }),
    }),
    omitted,
  }),
  list_workloads: object({ workloads }),
  describe: someOf({
    hostNames: anything,
    ports: anything,
    probePathsServed: anything,
    workloads: workloads.describe('Each also has its image, ports, readinessPath and limits'),
    events,
    name: text,
    outsideTheApplication: flag,
  }),
  get_events: object({ events, omitted }),
  get_config: object({ service: text, settings: z.record(text, settings).describe('By zone') }),
  list_changes: object({ deploys: listOf(deploy), omitted }),
  show_change: z.union([object({ ...commit, service: text }), object(deploy)]),
  read_source: z.union([object({ files: texts }), object({ path: text, content: text, omitted })]),
  search_source: object({ matches: listOf({ path: text, line: number, text }), omitted }),
  read_store: object({
    items: listOf({
      key: text,
      value: anything,
      backup: anything.describe("A row's value in the backup, if that differs"),
      expiresInSeconds: number.optional(),
      failure: anything.describe("The atSeconds, status and body of a dead letter's last delivery"),
    }),
    omitted,
  }),
  get_failed_journeys: object({
    seen: listOf({ what: text, journeys: texts, lastAtSeconds: number }),
    examples: listOf({
      atSeconds: number,
      journey: text,
      problems: listOf({}).describe('Each with its kind and what went wrong'),
      requests: listOf({}).describe('Each with its answer and, as send, the arguments of send_request'),
    }),
    omitted,
  }),
  inspect_store: object({
    settings,
    space: object({ usedMb: number, temporaryMb: number, limitMb: number }),
    roles: listOf({ service: text, granted: flag, credential: text }),
    sessions: listOf({ id: number, client: text, statement: text, ageSeconds: number, blocking: number }),
    tables: listOf({ name: text, owner: text, rows: number, indexes: texts }).optional(),
    topics: listOf({ topic: text, consumer: text, paused: flag, depth: number, deadLetters: number }).optional(),
  }),
  inspect_balancer: object({
    date: text,
    shifts,
    services: listOf({
      service: text,
      zones: listOf({ zone: text, routes: listOf({}), backends: listOf({ pod: text, state: text }) }),
      certificates: listOf({ expires: text, inUse: flag, revokedIn: texts }),
    }),
  }),
  send_request: object({ status: number, durationMs: number, body: text, traceId: anything }),
  get_operation: operation,
  wait: object({ nowSeconds: number }),
  list_files: object({ files: listOf({ path: text, bytes: number }) }),
  read_file: object({ content: text, omitted }),
  write_file: object({ path: text, bytes: number }),
  report_incident: object({
    incident: text.describe('Its id'),
    alerts: number.optional().describe('With add or remove: how many it now holds'),
    added: number.optional(),
    removed: number.optional(),
    takenFrom: texts.optional().describe('The incidents that lost alerts to it'),
  }),
  restart: operation,
  scale: operation,
  rollback: operation,
  revert_change: operation,
  set_config: operation,
  set_resources: operation,
  submit_patch: z.union([operation, object({ passed: flag, diff: text })]),
  shift_traffic: operation,
  admin_store: operation,
  resolve: recorded,
  escalate: recorded,
  answer: recorded,
  record_model_call: object({ costUsd: number.nullable().describe('What was counted, or null if that is not known') }),
  next_invocation: briefingSchema.partial({ instructions: true }).extend({
    environment: z.record(text, text).optional().describe("The protocols' addresses, as variables for a shell"),
  }),
  end_invocation: z.null(),
};

export function resultSchemaOf(tool: string): z.ZodType | undefined {
  return RESULTS[tool];
}

/** The JSON Schema of a tool's whole reply. A result is null if there is none, or if no part of it fits. */
export function replySchemaOf(tool: string): object {
  const reply = object({
    ok: flag,
    result: (resultSchemaOf(tool)?.nullable() ?? z.unknown()).optional(),
    truncated: flag.optional().describe('The result was cut to fit'),
    error: object({ kind: z.enum(['invalid', 'refused', 'forbidden']), message: text }).optional(),
    secondsLeft: number,
    stepsLeft: number.optional(),
  });
  const { $schema: _dialect, ...schema } = z.toJSONSchema(reply);
  return schema;
}
