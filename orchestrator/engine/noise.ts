import { Subject } from 'rxjs';
import type { Draft, EvidenceEvent } from '../../bundles/evidence.ts';
import { sleepUntil } from '../../common/clock.ts';
import { SECOND } from '../../common/duration.ts';
import { must } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import { noiseSourcesOf } from '../../faults/noise/index.ts';
import type { NoiseSource } from '../../faults/noise/source.ts';
import { NOISE_TAIL_MS } from '../../schedules/noise.ts';
import type { PlannedFault, PlannedNoise } from '../../schedules/schedule.ts';
import { inFootprint } from '../../scoring/attribution.ts';
import type { Alert } from '../../venues/telemetry/alerts.ts';
import { ALERT_RULES } from '../../venues/telemetry/rules/index.ts';
import type { RunContext } from './context.ts';

/** A fault whose probe has passed again for this long raises no new alert. */
const RECOVERED_AFTER_MS = 45 * SECOND;
/** An alert resolves at most this long after its cause has left its rule's window. */
const RESOLVES_AFTER_MS = 40 * SECOND;

interface ActiveNoise {
  source: NoiseSource;
  zone: string | undefined;
  untilMs: number;
}

/** Plays a schedule's noise, and tells which alerts are its own. */
export class Noise {
  readonly events$ = new Subject<Draft>();
  /** The ids of the alerts that have been marked as noise. */
  readonly alerts = new Set<string>();
  readonly #context: RunContext;
  readonly #sources: NoiseSource[];
  readonly #faults: (PlannedFault & Pick<AdmittedFault, 'footprint'>)[];
  readonly #active = new Set<ActiveNoise>();
  /** For each fault whose probe has failed: since when it has passed again, or Infinity. */
  readonly #passingSinceMs = new Map<string, number>();

  constructor(context: RunContext, catalogue: readonly AdmittedFault[], faults: readonly PlannedFault[]) {
    const { warnings, transients, storeRoutines, jitter } = noiseSourcesOf(context.app, catalogue);
    const footprints = new Map(catalogue.map(({ id, footprint }) => [id, footprint]));
    this.#context = context;
    this.#sources = [...warnings, ...transients, ...storeRoutines, ...jitter];
    this.#faults = faults.map((fault) => ({ ...fault, footprint: footprints.get(fault.catalogueId) ?? [] }));
    context.evidence$.subscribe((event) => this.#see(event));
  }

  async play({ cause, target, zone, atMs, untilMs }: PlannedNoise): Promise<void> {
    const { app, venue, pipeline, clock, seed } = this.#context;
    const source = must(
      this.#sources.find((each) => each.cause === cause && each.target === target),
      `noise ${cause}`,
    );
    await sleepUntil(clock, atMs);
    const random = Random.stream(seed, `noise ${cause} ${target} ${atMs}`);
    const started = await source.start({ app, venue, pipeline, clock, random, zone });
    if (!started) return;
    const { change } = started;
    const active = { source, zone: started.zone, untilMs };
    this.#active.add(active);
    this.events$.next({ type: 'noise.started', cause, target, zone, untilMs, ...(change && { change }) });
    await sleepUntil(clock, untilMs);
    await started.stop();
    await sleepUntil(clock, untilMs + NOISE_TAIL_MS);
    this.#active.delete(active);
  }

  /** Whether active noise explains an alert that has just fired, and no fault could. If so, it is added to `alerts`. */
  markIfNoise(alert: Alert): boolean {
    const noise = [...this.#active].some(
      ({ source, zone, untilMs }) =>
        inFootprint(alert, source.symptoms, zone) && !(source.sharesAlerts && this.#faultCouldShare(alert, untilMs)),
    );
    if (noise) this.alerts.add(alert.id);
    return noise;
  }

  /** Whether a fault could have raised the alert, or could keep it firing once the noise has stopped at `untilMs`. */
  #faultCouldShare(alert: Alert, untilMs: number): boolean {
    const nowMs = this.#context.clock.now();
    const windowMs = (ALERT_RULES.find(({ name }) => name === alert.rule)?.overSeconds ?? 0) * SECOND;
    const resolvedMs = Math.max(nowMs, untilMs) + windowMs + RESOLVES_AFTER_MS;
    return this.#faults.some(
      ({ id, atMs, reservedUntilMs, footprint }) =>
        atMs < resolvedMs &&
        nowMs < Math.min(reservedUntilMs, (this.#passingSinceMs.get(id) ?? Infinity) + RECOVERED_AFTER_MS) &&
        inFootprint(alert, footprint),
    );
  }

  #see(event: EvidenceEvent): void {
    if (event.type !== 'probe.judged') return;
    if (event.result === 'fail') this.#passingSinceMs.set(event.fault, Infinity);
    else if (this.#passingSinceMs.get(event.fault) === Infinity) this.#passingSinceMs.set(event.fault, event.atMs);
  }
}
