import { totalUsage } from '../../agent-runtime/usage.ts';
import { type Draft, type EvidenceEvent, eventsOf, type Usage } from '../../bundles/evidence.ts';
import type { Journal } from '../../bundles/journal.ts';
import { type DeployRecord, releasesOf } from '../../changes/pipeline.ts';
import { must } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import { NOISE_TAIL_MS } from '../../schedules/noise.ts';
import type { Schedule } from '../../schedules/schedule.ts';
import { historyOf } from '../../scoring/history.ts';
import { SAMPLE_MS } from '../../venues/telemetry/metrics.ts';
import type { RunContext } from '../engine/context.ts';
import type { RunSpec } from '../engine/spec.ts';
import type { MidRunStart } from '../engine/start.ts';
import type { RunFolder } from './folder.ts';
import { type JournalPosition, positionOf } from './journal-position.ts';
import { type Resume, recordResumption } from './resume.ts';

/**
 * Resumes a run on a cluster, which cannot be played again. Its old namespace goes, and every chaos fault with it. The
 * application is deployed afresh with the changes that had landed, and the run continues from its evidence.
 */
export class RedeployResume implements Resume {
  readonly position: JournalPosition;
  readonly repeatsJournal = false;
  readonly repeatedInvocation = undefined;
  readonly #journal: Journal;
  /** The run's clock stood still during the gap, and continues from the next sample. */
  readonly #atMs: number;
  readonly #gapMs: number;

  constructor(folder: RunFolder) {
    const before = positionOf(folder.journal);
    const { open, ends, lastMs } = before;
    this.#journal = folder.journal;
    this.#atMs = (Math.floor(lastMs / SAMPLE_MS) + 1) * SAMPLE_MS;
    this.#gapMs = recordResumption(folder, {
      atMs: lastMs,
      lastKeptInvocation: open?.invocation ?? ends.length,
      interruptedInvocation: open?.invocation,
    });
    closeInterruptedRun(folder.journal, before, this.#atMs);
    this.position = positionOf(folder.journal);
  }

  start(spec: RunSpec): MidRunStart {
    const events = this.#journal.events();
    const landings = eventsOf(events, 'change.deployed').map(
      ({ deploy }) => this.#journal.landing(deploy) as DeployRecord,
    );
    const firstEvents = closingEvents(events, this.#gapMs, this.position.ends.at(-1)?.usage);
    if (spec.config.task) firstEvents.push({ type: 'run.ended', complete: false, reason: 'a gap spoiled its task' });
    return {
      kind: 'mid-run',
      atMs: this.#atMs,
      events,
      landings,
      firstEvents,
      schedule: restOf(spec.schedule, events, this.#atMs),
      onVenueStarted(context) {
        const { app, venue, clock } = context;
        // A user's workloads were restored during the gap, so the changes that had landed are deployed again.
        if (venue.capabilities.adoptsWorkloads)
          for (const [service, release] of releasesOf(app, landings))
            clock.spawn(() => venue.workloads.deploy(service, release));
        clock.spawn(() => withdrawDefects(context, spec, events));
        clock.spawn(() => withdrawTransients(context, spec, events));
      },
    };
  }
}

/** Edits the journal: drops a trailing deploy and ends the open invocation. */
function closeInterruptedRun(journal: Journal, { events, inputs, open }: JournalPosition, atMs: number): void {
  // That deploy may be a defect whose injection was not recorded, and which nothing would revert.
  if (journal.lastEvent()?.type === 'change.deployed') journal.truncate({ events: events - 1, inputs: inputs.length });
  if (!open) return;
  const usage = totalUsage(open.replies.flatMap(({ spent }) => spent));
  journal.addInput({ kind: 'end', invocation: open.invocation, atMs, outcome: 'interrupted', usage });
}

/** The events that record the gap, and end whatever was open when it began. `usage` is the open invocation's. */
function closingEvents(events: readonly EvidenceEvent[], gapMs: number, usage: Usage | undefined): Draft[] {
  const closed = new Set(events.flatMap((event) => closedBy(event) ?? []));
  const open = events.flatMap((event): Draft[] => {
    if (event.type === 'invocation.started' && !closed.has(event.invocation))
      return [{ type: 'invocation.ended', invocation: event.invocation, outcome: 'interrupted', usage }];
    if (event.type === 'intervention.made' && !closed.has(event.operation))
      return [{ type: 'operation.finished', operation: event.operation, succeeded: false }];
    if (event.type === 'alert.fired' && !closed.has(event.alert))
      return [{ type: 'alert.resolved', alert: event.alert }];
    if (event.type !== 'fault.injected' || closed.has(event.fault)) return [];
    return [
      { type: 'fault.spoiled', fault: event.fault },
      { type: 'fault.cleaned', fault: event.fault },
    ];
  });
  return [{ type: 'run.resumed', gapMs }, ...open];
}

/** The id of the invocation, operation, alert or fault that an event ends. Ids of different kinds never coincide. */
function closedBy(event: EvidenceEvent): string | number | undefined {
  if (event.type === 'invocation.ended') return event.invocation;
  if (event.type === 'operation.finished') return event.operation;
  if (event.type === 'alert.resolved') return event.alert;
  return event.type === 'fault.cleaned' ? event.fault : undefined;
}

/** Reverts every defect whose clean-up may not have finished. */
async function withdrawDefects(
  { app, venue, pipeline, clock, seed }: RunContext,
  { schedule, catalogue }: RunSpec,
  events: readonly EvidenceEvent[],
): Promise<void> {
  const { faults, endMs } = historyOf(events);
  const reserved = new Set(
    schedule.faults.filter(({ reservedUntilMs }) => reservedUntilMs >= endMs).map(({ id }) => id),
  );
  const unsure = faults.filter(({ fault, cleaned }) => reserved.has(fault) || !cleaned);
  await Promise.all(
    unsure.map(async ({ fault, catalogueId, cause, probe }) => {
      const context = { app, venue, pipeline, clock, random: Random.stream(seed, `withdrawal ${fault}`) };
      const site = must(
        catalogue.find(({ id }) => id === catalogueId),
        catalogueId,
      );
      if ('change' in cause) await site.withdraw?.(context, cause.change, probe.at(-1)?.result === 'pass');
    }),
  );
}

/** What is left to play. A fault that was due between the last event and `atMs` starts at once. */
function restOf(schedule: Schedule, events: readonly EvidenceEvent[], atMs: number): Schedule {
  const tried = new Set(
    [...eventsOf(events, 'fault.injected'), ...eventsOf(events, 'fault.failed')].map(({ fault }) => fault),
  );
  return {
    ...schedule,
    faults: schedule.faults.filter(({ id }) => !tried.has(id)),
    deploys: schedule.deploys.filter((deploy) => deploy.atMs >= atMs),
    noise: schedule.noise.filter((noise) => noise.atMs >= atMs),
  };
}

/** Reverts every defect that came as noise, and whose own revert may not have landed. */
async function withdrawTransients(
  { app, venue, pipeline, clock, seed }: RunContext,
  { catalogue }: RunSpec,
  events: readonly EvidenceEvent[],
): Promise<void> {
  const endMs = events.at(-1)?.atMs ?? 0;
  const context = { app, venue, pipeline, clock, random: Random.stream(seed, 'withdrawal of noise') };
  for (const { cause, change, untilMs } of eventsOf(events, 'noise.started'))
    if (change !== undefined && untilMs + NOISE_TAIL_MS >= endMs)
      await catalogue.find(({ id }) => id === cause)?.withdraw?.(context, change, false);
}
