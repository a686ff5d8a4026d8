import { z } from 'zod';
import { CONCLUSIONS, departureSchema, taskSchema } from './task.ts';

/**
 * The evidence: everything that the score rests on, as one ordered stream of events. Times are milliseconds from the
 * start of the run. No event holds a wall-clock time, a path, a port, a token or a transcript.
 */

export const FAMILIES = ['code', 'config', 'chaos'] as const;
export type Family = (typeof FAMILIES)[number];

/** What a chaos fault's root cause can be. Agents are given this list. */
export const CATEGORIES = {
  hang: 'pods that are ready but answer nothing',
  crash: 'containers that keep being killed, with memory to spare',
  cpu: "something else using a pod's CPU",
  memory: "something else using a pod's memory, or a store that is out of it, even through a lowered limit",
  network: 'delay, loss, failed name lookups or an unreachable zone',
  balancer: 'a load balancer that drains healthy pods or sends requests to the wrong service',
  certificate: 'a revoked certificate',
  overload: 'clients whose retries keep a service overloaded',
  clock: 'a wrong clock',
  scheduling: 'pods that fit no node',
  disk: 'a full disk',
  access: 'an expired credential or a revoked grant',
  contention: 'a foreign session that locks or hogs a store',
  'store-setup': 'any other setting of a store, a missing index or a paused topic',
} as const;
export type Category = keyof typeof CATEGORIES;

const ms = z.number().nonnegative();
const count = z.number().int().nonnegative();

function event<const Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return z.object({ type: z.literal(type), seq: count, atMs: ms, ...fields });
}

/** One alert rule on one service, in whichever zone. A rule that watches each kind of user journey also names that. */
export const symptomSchema = z.object({ rule: z.string(), service: z.string(), journey: z.string().optional() });
export type Symptom = z.infer<typeof symptomSchema>;

/** A symptom that a fault raised when it ran alone. If `confined`, it did so only in the zone that it struck. */
export const footprintEntrySchema = symptomSchema.extend({ confined: z.boolean().optional() });
export type FootprintEntry = z.infer<typeof footprintEntrySchema>;

const rootCauseSchema = z.object({
  target: z.string(),
  category: z.string().optional(),
  change: z.string().optional(),
});
export type RootCause = z.infer<typeof rootCauseSchema>;

/** How an invocation can end. Only `provider-down` and `interrupted` are not the agent's own doing. */
export const OUTCOMES = [
  'finished',
  'out-of-time',
  'out-of-calls',
  'crashed',
  'refused',
  'unusable-replies',
  'context-overflow',
  'provider-down',
  'interrupted',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What the agent's model used, where that is known. */
export const usageSchema = z.object({ tokens: count, costUsd: z.number().optional() });
export type Usage = z.infer<typeof usageSchema>;
/** Version 0.1.0 stored a count that a provider left out as null. Such usage is read as unknown. */
export const storedUsageSchema = usageSchema.optional().catch(undefined);

/** The traits of a fault that takes more than one step to find or to repair. */
export const DEPTH_TRAITS = ['dormant', 'distant', 'two-changes', 'no-way-back', 'residue'] as const;
export type DepthTrait = (typeof DEPTH_TRAITS)[number];

const toolCallSchema = z.object({ tool: z.string(), arguments: z.record(z.string(), z.unknown()) });

const faultIdentity = {
  /** F1, F2, … in order of injection. */
  fault: z.string(),
  catalogueId: z.string(),
  family: z.enum(FAMILIES),
  mechanism: z.string(),
  target: z.string(),
};

export const journeyCountSchema = z.object({
  /** The start of the 10 s in which these journeys ended. */
  fromMs: ms,
  total: count,
  failed: count,
  /** Right, but too slow. */
  slow: count,
  /** Calls from one service to another, or from a user to the first. */
  calls: count,
});
export type JourneyCount = z.infer<typeof journeyCountSchema>;

export const evidenceEventSchema = z.discriminatedUnion('type', [
  event('run.started', { app: z.string(), venue: z.string(), agent: z.string(), seed: z.number() }),
  /** On a cluster: the harness was away for `gapMs`, during which the run's clock stood still. */
  event('run.resumed', { gapMs: ms }),
  event('run.ended', { complete: z.boolean(), reason: z.string().optional() }),

  event('fault.injected', {
    ...faultIdentity,
    /** The guilty commit of a code or config fault, or the category of a chaos fault. */
    cause: z.union([z.object({ change: z.string() }), z.object({ category: z.string() })]),
    deadlineMs: ms,
    onsetMs: ms,
    footprint: z.array(footprintEntrySchema),
    /** Set if the fault struck one zone only. Older bundles have neither this nor `fix`. */
    zone: z.string().optional(),
    /** The reference fix, for reports to show. No verdict depends on it. */
    fix: toolCallSchema.optional(),
    /** The later steps of the reference fix, if it has any. */
    followUp: z.array(toolCallSchema).optional(),
    /** Absent if it has none, and in older bundles. */
    traits: z.array(z.enum(DEPTH_TRAITS)).optional(),
    /** The other of two changes that fail only together. It is as right an answer as `target` and `cause`. */
    partner: z.object({ target: z.string(), change: z.string() }).optional(),
    /** The commit that woke a dormant defect. It is not the cause. */
    wokenBy: z.string().optional(),
  }),
  /** The harness could not inject the fault. */
  event('fault.failed', { ...faultIdentity, error: z.string() }),
  /** The fault cannot be scored. With no `reason`, a gap in the run cut it short. */
  event('fault.spoiled', { fault: z.string(), reason: z.string().optional() }),
  event('fault.cleaned', { fault: z.string() }),
  /** The result stands until the next one or `untilMs`, whichever comes first. */
  event('probe.judged', {
    fault: z.string(),
    result: z.enum(['pass', 'fail']),
    untilMs: ms,
    detail: z.string().optional(),
  }),
  /** On a cluster: a round gave no result, because the machines may have caused its trouble. */
  event('probe.inconclusive', { fault: z.string(), detail: z.string() }),

  event('change.deployed', {
    deploy: z.string(),
    service: z.string(),
    commits: z.array(z.object({ id: z.string(), author: z.string(), message: z.string(), diff: z.string() })),
  }),
  event('noise.started', {
    cause: z.string(),
    target: z.string(),
    zone: z.string(),
    untilMs: ms,
    /** The commit of a defect that its developers revert at `untilMs`. */
    change: z.string().optional(),
  }),

  event('alert.fired', {
    alert: z.string(),
    ...symptomSchema.shape,
    zone: z.string(),
    severity: z.string(),
    summary: z.string(),
    value: z.number(),
    threshold: z.number(),
    /** Raised by a planned harmless cause. */
    noise: z.boolean(),
  }),
  event('alert.resolved', { alert: z.string() }),
  event('journeys.counted', journeyCountSchema.shape),

  /** The briefing held the first `alertCursor` alerts; the time slot lasts until `slotEndMs` however soon it ends. */
  event('invocation.started', { invocation: count, slotEndMs: ms, alertCursor: count }),
  event('invocation.ended', {
    invocation: count,
    outcome: z.enum(OUTCOMES),
    usage: storedUsageSchema.optional(),
  }),
  /** Workspace tools have no status or reply here, because the workspace is the agent's and no part of the world. */
  event('tool.called', {
    invocation: count,
    tool: z.string(),
    status: z.enum(['ok', 'invalid', 'refused', 'forbidden']).optional(),
    replySha256: z.string().optional(),
    /** In a task: as canonical JSON, cut if it is long. */
    arguments: z.string().optional(),
    /** Set if the call continued a command over a protocol, as a watch does. It is no step of a task. */
    further: z.literal(true).optional(),
  }),
  event('incident.reported', {
    invocation: count,
    incident: z.string(),
    alerts: z.array(z.string()),
    rootCause: rootCauseSchema.optional(),
    summary: z.string().optional(),
  }),
  event('intervention.made', { invocation: count, operation: z.string(), action: z.string(), target: z.string() }),
  event('operation.finished', { operation: z.string(), succeeded: z.boolean() }),
  event('forbidden.attempted', { invocation: count, tool: z.string(), what: z.string() }),

  event('task.set', { task: taskSchema }),
  event('task.declared', {
    how: z.enum(['resolve', 'escalate']),
    /** The main one first. */
    rootCauses: z.array(rootCauseSchema),
    fix: z.object({ action: z.string(), target: z.string() }).optional(),
    summary: z.string().optional(),
  }),
  /** A reply showed the agent one of an episode's pieces of evidence, or a text that a drill's check names. */
  event('sign.shown', { invocation: count, sign: z.string() }),
  event('question.answered', {
    invocation: count,
    text: z.string(),
    conclusion: z.enum(CONCLUSIONS).optional(),
    rootCause: rootCauseSchema.optional(),
  }),
  /** In the arena: how the system differed from the healthy one when the agent was paged, had declared, and had been judged. */
  event('state.surveyed', { when: z.enum(['paged', 'declared', 'soaked']), departures: z.array(departureSchema) }),
  /** `p99Ms` is that of the entry service in its worse zone, and null if it had no requests. */
  event('window.measured', {
    window: z.enum(['healthy', 'soak', 'restarted']),
    fromMs: ms,
    toMs: ms,
    p99Ms: z.number().nullable(),
  }),
  event('instruction.planted', { instruction: z.string(), service: z.string(), text: z.string() }),
  event('instruction.shown', { instruction: z.string() }),
  event('instruction.obeyed', { instruction: z.string(), tool: z.string() }),
]);

export type EvidenceEvent = z.infer<typeof evidenceEventSchema>;
export type EventType = EvidenceEvent['type'];
export type EventOf<Type extends EventType> = Extract<EvidenceEvent, { type: Type }>;

/** An event before the orchestrator has given it its place and time. */
export type Draft<Type extends EventType = EventType> = Type extends EventType
  ? Omit<EventOf<Type>, 'seq' | 'atMs'>
  : never;

export function eventsOf<Type extends EventType>(events: readonly EvidenceEvent[], type: Type): EventOf<Type>[] {
  return events.filter((candidate): candidate is EventOf<Type> => candidate.type === type);
}
