import { Subject } from 'rxjs';
import type { Answer } from '../../agent-runtime/agents/oracle.ts';
import type { Draft } from '../../bundles/evidence.ts';
import type { Reserved } from '../../changes/reservations.ts';
import { sleepUntil } from '../../common/clock.ts';
import { SECOND } from '../../common/duration.ts';
import { messageOf } from '../../common/errors.ts';
import { keyOf, Random } from '../../common/random.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import { DORMANT_MS, type Injection } from '../../faults/fault.ts';
import { depthTraitsOf, TRAITS } from '../../faults/traits.ts';
import { graceMsFor, type PlannedFault } from '../../schedules/schedule.ts';
import { isZone, otherZone, ZONES, type Zone } from '../../venues/application.ts';
import { endShiftOf, MAX_SHIFT_MS, routedZone } from '../../venues/traffic/shifts.ts';
import type { RunContext } from './context.ts';
import { driveIfOverdue } from './overdue.ts';
import { Probe } from './probe.ts';
import { RepairWatch } from './repair-watch.ts';
import { shipEarly } from './ship-early.ts';

/** Agent inputs fall on whole milliseconds, so this is after one made exactly at the deadline and before any other. */
const JUST_AFTER_MS = 0.5;
/** A fault that ends with its pods waits for an operation that may replace them, for at most this share of its lifetime. */
const OPERATION_WAIT_SHARE = 1 / 4;

interface Active {
  target: string;
  footprint: AdmittedFault['footprint'];
  injection: Injection;
  probe: Probe;
  watch: RepairWatch;
}

/** Takes each fault through its life: injection, probing, deadline, clean-up. It alone holds the ground truth. */
export class Nemesis {
  readonly events$ = new Subject<Draft>();
  readonly #context: RunContext;
  readonly #active = new Map<string, Active>();
  readonly #injected: Omit<Answer, 'probeFailing' | 'treated' | 'stepsTaken'>[] = [];
  /** When each zone's latest fault was cleaned up. It is infinite until then. */
  readonly #zoneFaultEndsMs = new Map<Zone, number>();
  /** The target of each of the agent's operations that has not finished. */
  readonly #operations = new Map<string, string>();

  constructor(context: RunContext) {
    this.#context = context;
    context.evidence$.subscribe((event) => {
      if (event.type === 'intervention.made') this.#operations.set(event.operation, event.target);
      if (event.type === 'operation.finished') this.#operations.delete(event.operation);
    });
  }

  answers(): Answer[] {
    return this.#injected.map((answer) => ({
      ...answer,
      probeFailing: this.#active.get(answer.id)?.probe.result === 'fail',
      treated: this.#active.get(answer.id)?.watch.treated ?? false,
      stepsTaken: this.#active.get(answer.id)?.watch.stepsTaken(this.#context.clock.now()),
    }));
  }

  /** Whether a repair of an active fault may yet come about without another intervention. */
  underWay(id: string): boolean {
    const active = this.#active.get(id);
    return (
      active !== undefined &&
      (active.watch.underWay(this.#context.clock.now()) || (active.watch.treated && active.probe.undecided))
    );
  }

  held(service: string): Reserved {
    return [...this.#active.values()].find(({ target }) => target === service)?.injection.held ?? {};
  }

  /** Resolves once the fault has been cleaned up. */
  async play(planned: PlannedFault, fault: AdmittedFault): Promise<void> {
    const { app, venue, pipeline, clock, seed, evidence$ } = this.#context;
    const { id, target, deadlineMs } = planned;
    const planted = await shipEarly(this.#context, planned, fault);
    await sleepUntil(clock, planned.atMs);
    while (fault.endsWithPods && this.#waitsForOperation(planned)) await clock.sleep(SECOND);
    const watch = new RepairWatch(id);
    const watching = evidence$.subscribe((event) => watch.see(event));
    const injection = await this.#inject(planned, fault, planted);
    if (!injection) return watching.unsubscribe();

    const emit = (event: Draft): void => this.events$.next(event);
    const probe = new Probe({
      fault: id,
      target,
      key: keyOf(seed, `probe ${id}`),
      application: app,
      venue,
      clock,
      judgedBy: fault.judgedBy,
      slowJourney: fault.slowJourney,
      partner: fault.partner,
      residue: fault.residue,
      buildsUp: TRAITS['restart-masks'](fault),
      hasHadFault: (zone) => clock.now() - (this.#zoneFaultEndsMs.get(zone) ?? -Infinity) <= MAX_SHIFT_MS,
      isAffectedByOthers: () =>
        [...this.#active].some(
          ([other, each]) => other !== id && each.footprint.some(({ service }) => service === target),
        ),
      isPatched: () => pipeline.isPatched(target),
      emit,
    });
    this.#active.set(id, { target, footprint: fault.footprint, injection, probe, watch });
    if (isZone(target)) this.#zoneFaultEndsMs.set(target, Infinity);
    clock.spawn(() => probe.run());
    let over = false;
    clock.spawn(() => driveIfOverdue(this.#context, id, fault, watch, () => over));

    await sleepUntil(clock, deadlineMs + JUST_AFTER_MS);
    while (clock.now() < deadlineMs + graceMsFor(fault.onsetMs) && this.underWay(id)) await clock.sleep(SECOND);
    probe.stop();
    over = true;
    watching.unsubscribe();
    const reason = watch.spoiledBecause(clock.now()) ?? watch.ineffectiveBecause();
    if (reason) emit({ type: 'fault.spoiled', fault: id, reason });
    emit({ type: 'fault.cleaned', fault: id });
    await injection.cleanUp(probe.result === 'pass');
    this.#active.delete(id);
    if (isZone(target)) this.#zoneFaultEndsMs.set(target, clock.now());
  }

  #waitsForOperation({ target, atMs, deadlineMs }: PlannedFault): boolean {
    const latestMs = atMs + OPERATION_WAIT_SHARE * (deadlineMs - atMs);
    return this.#context.clock.now() < latestMs && [...this.#operations.values()].includes(target);
  }

  async #inject(
    { id, target, deadlineMs }: PlannedFault,
    fault: AdmittedFault,
    planted: Injection | undefined,
  ): Promise<Injection | undefined> {
    const { app, venue, pipeline, clock, seed } = this.#context;
    const { family, mechanism, onsetMs, footprint } = fault;
    const identity = { fault: id, catalogueId: fault.id, family, mechanism, target };
    const random = Random.stream(seed, `fault ${id}`);
    let injection: Injection;
    try {
      // Such a fault cannot strike the other zone, so a shift that is left from earlier trouble would hide it.
      if (fault.needsBothZones || isZone(target)) await endShiftOf(venue, target);
      injection = await fault.inject(
        {
          app,
          venue,
          pipeline,
          clock,
          random,
          zone: await this.#zoneWithTraffic(target, random.pick(ZONES)),
        },
        planted,
      );
    } catch (error) {
      this.events$.next({ type: 'fault.failed', ...identity, error: messageOf(error) });
      return undefined;
    }
    const { cause, zone, fix, followUp, otherFixes, partner, wokenBy, curableFromMs = 0 } = injection;
    const traits = depthTraitsOf(fault).filter((trait) => trait !== 'dormant' || this.#hasLainStill(cause));
    this.#injected.push({
      id,
      target,
      atMs: Math.floor(clock.now()),
      deadlineMs,
      footprint,
      zone,
      rootCause: { target, ...cause },
      partner,
      fix,
      followUp,
      otherFixes,
      curableFromMs,
    });
    this.events$.next({
      type: 'fault.injected',
      ...identity,
      cause,
      zone,
      deadlineMs,
      onsetMs,
      footprint,
      fix,
      followUp,
      partner,
      wokenBy,
      traits: traits.length > 0 ? traits : undefined,
    });
    return injection;
  }

  /** A defect is shipped again at its waking if the agent has removed it, and after a resume it may be shipped late. */
  #hasLainStill(cause: Injection['cause']): boolean {
    const { pipeline, clock } = this.#context;
    const deploy = pipeline.history.deploys.findLast(({ commits }) =>
      commits.some(({ id }) => 'change' in cause && id === cause.change),
    );
    return deploy !== undefined && clock.now() - deploy.atMs >= DORMANT_MS.least;
  }

  /** A fault in a zone that has been drained or cut off would do nothing, so it strikes the other. */
  async #zoneWithTraffic(target: string, drawn: Zone): Promise<Zone> {
    const { venue, clock } = this.#context;
    const troubled = [...this.#active.values()].map((each) => each.target).find(isZone);
    const shifts = await venue.traffic.shifts();
    const own = shifts.filter(({ service }) => service === target);
    const nowMs = clock.now();
    return routedZone(own, target, routedZone(shifts, target, troubled ? otherZone(troubled) : drawn, nowMs), nowMs);
  }
}
