import type { Draft } from '../../bundles/evidence.ts';
import { type Clock, sleepUntil } from '../../common/clock.ts';
import { sum } from '../../common/collections.ts';
import { MINUTE, SECOND } from '../../common/duration.ts';
import { deriveKey } from '../../common/random.ts';
import { type Application, isZone, ZONES, type Zone } from '../../venues/application.ts';
import type { JourneyResult } from '../../venues/traffic/results.ts';
import { routedZone, shiftsOf } from '../../venues/traffic/shifts.ts';
import type { ProbeJourney, Venue } from '../../venues/venue.ts';

const ROUND_MS = 10 * SECOND;
const RESULT_STANDS_MS = 30 * SECOND;
const STAGGER_MS = 80;
/**
 * A failing probe passes again only after this many clean journeys on the path that failed, sent in growing batches.
 * A fault that hits three in ten of them slips through less than once in a million rounds.
 */
const RETRIAL_BATCHES = [2, 6, 14, 18];
/** The faults of a user's own application break a journey every time, and its journeys may be costly. */
const SHORT_RETRIAL_BATCHES = [1, 2, 3];
/** On real machines a batch that was right but slow is sent again, after a pause, this often in a round. */
const SECOND_CHANCES = 2;
const HICCUP_MS = 3 * SECOND;
/** Other services' rollouts can use up a machine's CPU. A repair that has passed waits this long for it to recover. */
const STARVATION_MS = MINUTE;
/** A crash loop serves well between crashes, so a crash counts for as long as the kubelet remembers it. */
const CRASH_COUNTS_MS = 10 * MINUTE;

interface Path {
  journey: string;
  /** Undefined for a journey that crosses zones, which is the only way to see that they disagree. */
  zone: Zone | undefined;
}

interface Trouble {
  path: Path;
  /** Its answers were right. */
  slow: boolean;
  /** The machine may be to blame. */
  starved: boolean;
  detail: string;
}

export interface ProbeOptions {
  fault: string;
  target: string;
  key: number;
  application: Application;
  venue: Venue;
  clock: Clock;
  /** The journeys to send, where the application does not say which reach the target. */
  judgedBy?: readonly string[] | undefined;
  /** The fault grows with traffic, so that new pods hide it for a while. */
  buildsUp?: boolean;
  /** The target runs code that the harness did not write. */
  isPatched(): boolean;
  emit(event: Draft<'probe.judged'>): void;
}

/** Judges one fault's target from outside, every 10 s, by journeys that meet only that target as it really is. */
export class Probe {
  result: 'pass' | 'fail' | undefined;
  readonly #options: ProbeOptions;
  readonly #paths: Path[];
  /** As many journeys as users make in a round. Other faults may keep the users away, and a hold must not pass for that. */
  readonly #load: Path[];
  readonly #startedMs: number;
  /** The path that failed last. */
  #suspect: Path | undefined;
  #journeys = 0;
  #rounds = 0;
  #stopped = false;

  constructor(options: ProbeOptions) {
    const { application, target, clock } = options;
    this.#options = options;
    this.#startedMs = clock.now();
    const journeys = application.journeys.filter(({ through }) => isZone(target) || through.includes(target));
    this.#paths =
      options.judgedBy?.map((journey) => ({ journey, zone: undefined })) ??
      journeys.flatMap(({ name }) => [...ZONES, undefined].map((zone) => ({ journey: name, zone })));
    const perWeight =
      (application.journeysPerSecond * ROUND_MS) / SECOND / sum(application.journeys.map(({ weight }) => weight));
    this.#load = (options.buildsUp ? journeys : []).flatMap(({ name, weight }) =>
      Array.from({ length: Math.ceil(weight * perWeight) }, () => ({ journey: name, zone: undefined })),
    );
  }

  /** Resolves once the probe has been stopped. */
  async run(): Promise<void> {
    const { clock, fault } = this.#options;
    while (!this.#stopped) {
      const nextMs = clock.now() + ROUND_MS;
      const detail = (await this.#crash()) ?? (await this.#round());
      if (this.#stopped) break;
      this.result = detail === undefined ? 'pass' : 'fail';
      const untilMs = Math.floor(clock.now()) + RESULT_STANDS_MS;
      this.#options.emit({ type: 'probe.judged', fault, result: this.result, untilMs, detail });
      await sleepUntil(clock, nextMs);
    }
  }

  stop(): void {
    this.#stopped = true;
  }

  /** What was wrong, if anything. */
  async #round(): Promise<string | undefined> {
    const suspect = this.#suspect;
    const paths = this.#paths;
    const repeated = (count: number): Path[] => (suspect ? Array.from({ length: count }, () => suspect) : []);
    const turn = 2 * this.#rounds++;
    const watch = [...repeated(2), ...paths.filter((_, index) => (index + turn) % paths.length < 2)];
    const retrial = this.#options.judgedBy ? SHORT_RETRIAL_BATCHES : RETRIAL_BATCHES;
    const batches = this.result === 'fail' ? [...retrial.map(repeated), paths] : [suspect ? watch : paths];
    const { clock, venue } = this.#options;
    const endMs = clock.now() + ROUND_MS;
    let secondChances = suspect && venue.noisyTiming ? SECOND_CHANCES : 0;
    const holding = suspect !== undefined && this.result === 'pass';
    const patientUntilMs = clock.now() + (holding ? STARVATION_MS : 0);
    const inDoubt = (troubles: readonly Trouble[]): boolean =>
      (troubles.every(({ starved }) => starved) && clock.now() < patientUntilMs) ||
      (troubles.every(({ slow }) => slow) && clock.now() < endMs && secondChances-- > 0);
    const load = this.#send(holding ? this.#load : []);
    // Nobody waits for it if a batch fails first.
    load.catch(() => undefined);
    for (const batch of batches) {
      let troubles = await this.#send(batch);
      while (troubles.length > 0 && !this.#stopped && inDoubt(troubles)) {
        await clock.sleep(HICCUP_MS);
        troubles = await this.#send(batch);
      }
      const [trouble] = troubles;
      if (trouble) {
        this.#suspect = trouble.path;
        return trouble.detail;
      }
    }
    return (await load).find(({ slow, starved }) => !slow && !starved)?.detail;
  }

  async #send(batch: readonly Path[]): Promise<Trouble[]> {
    return (await Promise.all(batch.map((path, index) => this.#travel(path, index)))).flat();
  }

  async #travel(path: Path, index: number): Promise<Trouble[]> {
    const number = this.#journeys++;
    const { clock, venue, target } = this.#options;
    const journey = { target, key: deriveKey(this.#options.key, number), ...path };
    await clock.sleep(index * STAGGER_MS);
    const { outcome, detail, starved } = await (number % 2 === 1 && this.#options.isPatched()
      ? this.#amongUsers(journey)
      : venue.traffic.probe(journey));
    if (outcome === 'ok') return [];
    const where = `${path.journey} in ${path.zone ?? 'both zones'}`;
    return [{ path, slow: outcome === 'slow', starved: starved === true, detail: `${where}: ${detail}` }];
  }

  /**
   * Code could know a probe by its empty stores, so here the target finds in them what users have left. Other faults
   * may have spoiled that, so a failure counts only if known-good code gets through, and the target then fails again.
   */
  async #amongUsers(own: ProbeJourney): Promise<JourneyResult> {
    const { traffic } = this.#options.venue;
    const journey = { ...own, usersDataFor: own.target };
    const first = await traffic.probe(journey);
    if (first.outcome === 'ok') return first;
    const control = await traffic.probe({ ...journey, target: undefined });
    return traffic.probe(control.outcome === 'ok' ? journey : own);
  }

  /** A crash, since the injection, of one of the target's pods that takes traffic. */
  async #crash(): Promise<string | undefined> {
    const { venue, clock, target } = this.#options;
    const shifts = shiftsOf(await venue.traffic.shifts(), target);
    const sinceMs = Math.max(this.#startedMs, clock.now() - CRASH_COUNTS_MS);
    const crashed = (await venue.workloads.list())
      .filter(({ service, zone }) => service === target && routedZone(shifts, target, zone, clock.now()) === zone)
      .flatMap(({ pods }) => pods)
      .find(({ lastTermination }) => lastTermination && lastTermination.atMs >= sinceMs);
    return crashed && `${crashed.name} has crashed (${crashed.lastTermination?.reason})`;
  }
}
