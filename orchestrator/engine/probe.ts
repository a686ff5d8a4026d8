import type { Draft } from '../../bundles/evidence.ts';
import { type Clock, sleepUntil } from '../../common/clock.ts';
import { sum, unique } from '../../common/collections.ts';
import { MINUTE, SECOND } from '../../common/duration.ts';
import { plural } from '../../common/plural.ts';
import { deriveKey } from '../../common/random.ts';
import { type Residue, scopeOf } from '../../faults/residue.ts';
import { type Application, isZone, ZONES, type Zone } from '../../venues/application.ts';
import type { ProbeResult } from '../../venues/traffic/results.ts';
import { routedZone, shiftsOf } from '../../venues/traffic/shifts.ts';
import type { PodStatus, ProbeJourney, Shift, Venue } from '../../venues/venue.ts';
import { doubtAbout, doubtAboutRelapse, slowerThanControls } from './probe-control.ts';

const ROUND_MS = 10 * SECOND;
const RESULT_STANDS_MS = 30 * SECOND;
const STAGGER_MS = 80;
/** On real machines a journey costs CPU, and so does its control. */
const REAL_STAGGER_MS = 200;
/**
 * A failing probe passes again only after this many clean journeys on the path that failed, sent in growing batches.
 * A fault that hits three in ten of them slips through less than once in a million rounds.
 */
const RETRIAL_BATCHES = [2, 6, 14, 18];
/**
 * The retrial after a slow request also sends this many of the other journeys. The request may only have queued
 * behind one of those, and its own path then shows the fault too seldom.
 */
const OTHER_JOURNEYS = 24;
/** The faults of a user's own application break a journey every time, and its journeys may be costly. */
const SHORT_RETRIAL_BATCHES = [1, 2, 3];
/** A user's application has no known-good code for a control. A batch that was right but slow is sent again this often. */
const REPEATS_WITHOUT_CONTROL = 2;
const REPEAT_AFTER_MS = 3 * SECOND;
/** A crash loop serves well between crashes, so a crash counts for as long as the kubelet remembers it. */
const CRASH_COUNTS_MS = 10 * MINUTE;

interface Path {
  journey: string;
  /** Undefined for a journey that crosses zones, which is the only way to see that they disagree. */
  zone: Zone | undefined;
  /** Repeats the inputs of an earlier journey. */
  key?: number;
}

type Journey = ProbeResult & { path: Path; key: number };

/** What a batch, or a round of batches, came to. */
type Finding = { result: 'pass'; detail?: undefined } | { result: 'fail' | 'inconclusive'; detail: string };

export interface ProbeOptions {
  fault: string;
  target: string;
  key: number;
  application: Application;
  venue: Venue;
  clock: Clock;
  /** The journeys to send, where the application does not say which reach the target. */
  judgedBy?: readonly string[] | undefined;
  /** The journey that admission saw the defect slow down, perhaps for only a few inputs. */
  slowJourney?: string | undefined;
  /** The fault grows with traffic, so that new pods hide it for a while. */
  buildsUp?: boolean;
  /** The service of a second change, which is live along with the target. */
  partner?: string | undefined;
  /** Where the fault leaves data that outlasts it. */
  residue?: Residue | undefined;
  /** The zone has a fault, or had one so lately that a shift made for it may still be in force. */
  hasHadFault(zone: Zone): boolean;
  /** Another active fault has symptoms at the target, so users' requests may be filling its workers or its pool. */
  isAffectedByOthers(): boolean;
  /** The target runs code that the harness did not write. */
  isPatched(): boolean;
  emit(event: Draft<'probe.judged' | 'probe.inconclusive'>): void;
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
  #suspectWasSlow = false;
  /** Journeys of the last batch that are sent again, with the same inputs, until they are clean. */
  #repeats: Path[] = [];
  #followsZoneShift = false;
  /** How many batches have been clean since the probe last failed. A round with no result does not undo them. */
  #cleanBatches = 0;
  /** When a journey last failed. */
  #failedMs = -Infinity;
  #inconclusive = false;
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

  /** On real machines: the last round gave no result, or a failed probe is on its way to passing. */
  get undecided(): boolean {
    return this.#inconclusive || (this.#options.venue.noisyTiming && this.#cleanBatches > 0);
  }

  /** Resolves once the probe has been stopped. */
  async run(): Promise<void> {
    const { clock, venue, fault } = this.#options;
    while (!this.#stopped) {
      const nextMs = clock.now() + ROUND_MS;
      const shifts = await venue.traffic.shifts();
      this.#followsZoneShift = this.#isOverridden(shifts);
      const { result, detail } = (await this.#crash(shifts)) ?? (await this.#round());
      if (this.#stopped) break;
      this.#inconclusive = result === 'inconclusive';
      if (result === 'inconclusive') this.#options.emit({ type: 'probe.inconclusive', fault, detail });
      else {
        this.result = result;
        this.#cleanBatches = 0;
        const untilMs = Math.floor(clock.now()) + RESULT_STANDS_MS;
        this.#options.emit({ type: 'probe.judged', fault, result, untilMs, detail });
      }
      await sleepUntil(clock, nextMs);
    }
  }

  stop(): void {
    this.#stopped = true;
  }

  async #round(): Promise<Finding> {
    const { clock, venue } = this.#options;
    const endMs = clock.now() + ROUND_MS;
    const hasFailed = this.#suspect !== undefined;
    let retries = hasFailed && venue.noisyTiming ? REPEATS_WITHOUT_CONTROL : 0;
    const holding = hasFailed && this.result === 'pass';
    const load = this.#send(holding ? this.#load : []);
    // Nobody waits for it if a batch fails first.
    load.catch(() => undefined);
    for (const batch of this.#nextBatches()) {
      let journeys = await this.#send([...this.#repeats, ...batch]);
      while (isSlowWithoutControl(journeys) && !this.#stopped && clock.now() < endMs && retries-- > 0) {
        await clock.sleep(REPEAT_AFTER_MS);
        journeys = await this.#send(batch);
      }
      const troubled = journeys.filter(({ outcome }) => outcome !== 'ok');
      this.#repeats = this.#worthRepeating(journeys).map(({ path, key }) => ({ ...path, key }));
      const failure = troubled.find((journey) => !doubtAbout(journey, journeys));
      if (failure) {
        const doubt =
          holding && failure.timing && doubtAboutRelapse(await this.#pods(await venue.traffic.shifts()), clock.now());
        if (doubt) return { result: 'inconclusive', detail: located(failure, `${failure.detail}, while ${doubt}`) };
        this.#suspect = { journey: failure.path.journey, zone: failure.path.zone };
        this.#suspectWasSlow = failure.outcome === 'slow' && !this.#options.judgedBy;
        this.#failedMs = clock.now();
        return { result: 'fail', detail: located(failure, failure.detail) };
      }
      const [doubtful] = troubled;
      if (doubtful) return { result: 'inconclusive', detail: located(doubtful, doubtAbout(doubtful, journeys)) };
      if (this.result === 'fail') this.#cleanBatches++;
    }
    const loaded = await load;
    const failure = loaded.find((journey) => journey.outcome === 'failed' && !doubtAbout(journey, loaded));
    return failure ? { result: 'fail', detail: located(failure, failure.detail) } : await this.#deadLetters();
  }

  /**
   * A defect may be slow for only a few inputs, and a residue may lie in only a few entries or rows. Fresh journeys would
   * sooner or later miss them all.
   */
  #worthRepeating(journeys: readonly Journey[]): Journey[] {
    const { venue, residue } = this.#options;
    const first = (wanted: Journey['outcome']): Journey[] =>
      journeys.filter(({ outcome }) => outcome === wanted).slice(0, 1);
    const slow = venue.noisyTiming ? slowerThanControls(journeys) : first('slow');
    return unique([...slow, ...(residue && scopeOf(residue) ? first('failed') : [])]);
  }

  /**
   * Messages that were given up while the journeys were failing must be delivered. One that is given up later, even
   * for the second time, may be another fault's doing.
   */
  async #deadLetters(): Promise<Finding> {
    const { residue, venue } = this.#options;
    if (residue?.store !== 'queue') return { result: 'pass' };
    const left = (await venue.stores.read(residue)).filter(
      ({ failure }) => failure && failure.atMs >= this.#startedMs && failure.atMs <= this.#failedMs,
    );
    if (left.length === 0) return { result: 'pass' };
    return { result: 'fail', detail: `${plural(left.length, 'dead letter')} on ${residue.topic}` };
  }

  /** Every path until one fails, then the retrial, and after that the failed path with two others in turn. */
  #nextBatches(): Path[][] {
    const [suspect, paths] = [this.#suspect, this.#paths];
    const repeated = (count: number): Path[] => Array.from({ length: count }).flatMap(() => this.#pathsToClear());
    const turn = 2 * this.#rounds++;
    const retrial = this.#options.judgedBy ? SHORT_RETRIAL_BATCHES : RETRIAL_BATCHES;
    if (this.result === 'fail')
      return [...retrial.map(repeated), [...paths, ...this.#otherJourneys()]].slice(this.#cleanBatches);
    return [suspect ? [...repeated(2), ...paths.filter((_, index) => (index + turn) % paths.length < 2)] : paths];
  }

  /**
   * The path that failed, and the one on which the defect is known to show. They differ if the failure was that of a
   * cold pod, or of a request that had queued behind a slow one.
   */
  #pathsToClear(): Path[] {
    const [suspect, { slowJourney }] = [this.#suspect, this.#options];
    if (!suspect) return [];
    return unique([suspect.journey, slowJourney ?? suspect.journey]).map((journey) => ({ ...suspect, journey }));
  }

  /** After a slow request, the other journeys in its zone, in turn. */
  #otherJourneys(): Path[] {
    if (!this.#suspectWasSlow) return [];
    const suspect = this.#suspect;
    const others = this.#paths.filter(({ journey, zone }) => journey !== suspect?.journey && zone === suspect?.zone);
    return Array.from({ length: OTHER_JOURNEYS }).flatMap((_, index) => others[index % others.length] ?? []);
  }

  async #send(batch: readonly Path[]): Promise<Journey[]> {
    return await Promise.all(batch.map((path, index) => this.#travel(path, index)));
  }

  async #travel(path: Path, index: number): Promise<Journey> {
    const number = this.#journeys++;
    const { clock, venue, target, partner, residue } = this.#options;
    const usersDataIn = residue && scopeOf(residue);
    const usersData = usersDataIn && { usersDataFor: target, usersDataIn };
    const key = path.key ?? deriveKey(this.#options.key, number);
    const route = { followsZoneShift: this.#followsZoneShift, skipsQueues: this.#skipsQueues() };
    const journey = { target, alsoLive: partner, ...usersData, ...route, ...path, key };
    await clock.sleep(index * (venue.noisyTiming ? REAL_STAGGER_MS : STAGGER_MS));
    const result = await (number % 2 === 1 && this.#options.isPatched()
      ? this.#amongUsers(journey)
      : venue.traffic.probe(journey));
    return { ...result, path, key };
  }

  /**
   * In the hold, a journey does not wait behind users' requests that another fault may be keeping. It still does if
   * the fault itself could come back as such a wait.
   */
  #skipsQueues(): boolean {
    const holding = this.#suspect !== undefined && this.result === 'pass';
    return holding && !this.#suspectWasSlow && !this.#options.buildsUp && this.#options.isAffectedByOthers();
  }

  /**
   * Code could know a probe by its empty stores, so here the target finds in them what users have left. Other faults
   * may have spoiled that, so a failure counts only if known-good code gets through, and the target then fails again.
   */
  async #amongUsers(own: ProbeJourney): Promise<ProbeResult> {
    const { traffic } = this.#options.venue;
    const journey = { ...own, usersDataFor: own.target, usersDataIn: undefined };
    const first = await traffic.probe(journey);
    if (first.outcome === 'ok') return first;
    const knownGood = await traffic.probe({ ...journey, target: undefined, alsoLive: undefined });
    return traffic.probe(knownGood.outcome === 'ok' ? journey : own);
  }

  /** The target's pods that take traffic. */
  async #pods(all: readonly Shift[]): Promise<PodStatus[]> {
    const { venue, clock, target } = this.#options;
    const shifts = shiftsOf(all, { target, followsZoneShift: this.#followsZoneShift });
    return (await venue.workloads.list())
      .filter(({ service, zone }) => service === target && routedZone(shifts, target, zone, clock.now()) === zone)
      .flatMap(({ pods }) => pods);
  }

  /**
   * Whether a shift of a whole zone overrides the target's own, as it does for users. One that was made for that zone's
   * fault does not, since one fault must not change another's verdict. By itself it repairs only a zone, so a service
   * can still be mended while its zone is drained.
   */
  #isOverridden(shifts: readonly Shift[]): boolean {
    return (
      shifts.some(({ service }) => service === this.#options.target) &&
      shifts.some(({ service, awayFrom }) => service === undefined && !this.#options.hasHadFault(awayFrom))
    );
  }

  /** A crash, since the injection, of one of the target's pods that takes traffic. */
  async #crash(shifts: readonly Shift[]): Promise<Finding | undefined> {
    const pods = await this.#pods(shifts);
    const sinceMs = Math.max(this.#startedMs, this.#options.clock.now() - CRASH_COUNTS_MS);
    const crashed = pods.find(({ lastTermination }) => lastTermination && lastTermination.atMs >= sinceMs);
    return crashed && { result: 'fail', detail: `${crashed.name} has crashed (${crashed.lastTermination?.reason})` };
  }
}

function located({ path }: Journey, detail: string | undefined): string {
  return `${path.journey} in ${path.zone ?? 'both zones'}: ${detail}`;
}

/** Whether the detail of a probe's result is about this journey. */
export function isAboutJourney(detail: string | undefined, journey: string): boolean {
  return detail?.startsWith(`${journey} in `) ?? false;
}

function isSlowWithoutControl(journeys: readonly Journey[]): boolean {
  const troubled = journeys.filter(({ outcome }) => outcome !== 'ok');
  return troubled.length > 0 && troubled.every(({ outcome, timing }) => outcome === 'slow' && !timing);
}
