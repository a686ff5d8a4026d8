import { map, merge, Subject, takeWhile } from 'rxjs';
import type { Answers, Examples } from '../../agent-runtime/agents/oracle.ts';
import { Gateway, type InputSource } from '../../agent-runtime/gateway.ts';
import { type Site, siteOf } from '../../agent-runtime/protocols/names.ts';
import type { Workspace } from '../../agent-runtime/workspace.ts';
import type { App } from '../../apps/app.ts';
import type { Draft, EvidenceEvent } from '../../bundles/evidence.ts';
import type { Pipeline } from '../../changes/pipeline.ts';
import { must } from '../../common/errors.ts';
import type { Schedule } from '../../schedules/schedule.ts';
import { plannedConcurrency } from '../../schedules/seeded.ts';
import { Overlay } from '../../venues/overlay.ts';
import { playDeploy } from './background.ts';
import type { RunContext } from './context.ts';
import type { ModeContext } from './mode-script.ts';
import { Nemesis } from './nemesis.ts';
import { Noise } from './noise.ts';
import type { OpenVenue } from './open-venue.ts';
import type { Sink } from './sink.ts';
import type { RunSpec } from './spec.ts';
import type { RepeatStart, Start } from './start.ts';
import { worldEvents } from './world-events.ts';

/** A run ends between two whole milliseconds, so that it never ties with an agent's input. */
const END_OFFSET_MS = 0.75;

/** The agent as the engine has it: a source of inputs, which may be a live agent or a recording. */
export interface PlayAgent {
  /** Called once the venue is ready. `answers` is the ground truth, which is only for the scripted agents. */
  sourceFor(
    run: Pick<OpenVenue, 'clock' | 'wallNow' | 'venue'> & { site: Site; answers(this: void): Answers },
  ): InputSource;
  workspace?: Workspace | undefined;
}

/** A prepared venue, with the nemesis, the background activity and the agent's gateway that act on it. It is run once. */
export class World {
  readonly #spec: RunSpec;
  readonly #clock: OpenVenue['clock'];
  readonly #context: RunContext;
  readonly #nemesis: Nemesis;
  readonly #noise: Noise;
  readonly #gateway: Gateway;
  readonly #overlay = new Overlay();
  readonly #secrets = new Map<string, string>();
  readonly #examples: Examples = {};
  /** The events of the run itself and of its mode. */
  readonly #run$ = new Subject<Draft>();
  readonly #evidence$ = new Subject<EvidenceEvent>();

  constructor(spec: RunSpec, agent: PlayAgent, { venue, clock, wallNow }: OpenVenue, app: App, pipeline: Pipeline) {
    const { seed, cadenceMs, budgetMs, skipIdle, task } = spec.config;
    this.#spec = spec;
    this.#clock = clock;
    this.#context = { app, venue, pipeline, clock, seed, evidence$: this.#evidence$ };
    this.#nemesis = new Nemesis(this.#context);
    this.#noise = new Noise(this.#context, spec.catalogue, spec.schedule.faults);
    const answers = (): Answers => ({
      faults: this.#nemesis.answers(),
      noiseAlerts: this.#noise.alerts,
      examples: this.#examples,
    });
    const source = agent.sourceFor({ clock, wallNow, venue, site: siteOf(spec.app, venue), answers });
    this.#gateway = new Gateway({
      app,
      venue: this.#overlay.over(venue, clock),
      pipeline,
      clock,
      workspace: agent.workspace,
      secrets: this.#secrets,
      cadenceMs,
      budgetMs,
      skipIdle,
      outlook: {
        overlapping: plannedConcurrency(spec.schedule.faults).peak > 1,
        noisy: spec.schedule.noise.length > 0,
      },
      rules: task && { mode: task.mode, steps: task.steps },
      source,
    });
  }

  /** Resolves once `run.ended` has gone to the sink. */
  run(sink: Sink, start: Start | undefined, signal: AbortSignal | undefined): Promise<void> {
    const { config, script } = this.#spec;
    const { app, venue, seed } = this.#context;
    const midRun = start?.kind === 'mid-run' ? start : undefined;
    const started: Draft = { type: 'run.started', app: app.name, venue: config.venue, agent: config.agent, seed };
    const { events: earlier = [], firstEvents = [started], schedule = this.#spec.schedule, atMs = 0 } = midRun ?? {};
    this.#connect(sink, earlier.length);
    return this.#clock.run(async () => {
      this.#begin(earlier, firstEvents);
      if (firstEvents.at(-1)?.type === 'run.ended') return;
      await venue.start();
      midRun?.onVenueStarted(this.#context);
      this.#spawn(schedule, atMs);
      const scriptEnd = script?.(this.#modeContext(earlier)).then(
        (reason): Draft => ({ type: 'run.ended', ...(reason ? { complete: false, reason } : { complete: true }) }),
      );
      const end = this.#end(start?.kind === 'repeat' ? start.cutShort : undefined, signal);
      this.#run$.next(await Promise.race(scriptEnd ? [end, scriptEnd] : [end]));
    }, atMs);
  }

  /** Merges every source of events into the evidence, numbered from `firstSeq`, and subscribes the sink. */
  #connect(sink: Sink, firstSeq: number): void {
    const { venue, pipeline, clock } = this.#context;
    pipeline.deploys$.subscribe(({ id, service, atMs, proposals }) =>
      sink.onLanding?.(id, { service, atMs, proposals }),
    );
    merge(
      this.#run$,
      this.#nemesis.events$,
      this.#noise.events$,
      this.#gateway.events$,
      worldEvents(venue, pipeline, (alert) => this.#noise.markIfNoise(alert)),
    )
      .pipe(
        takeWhile(({ type }) => type !== 'run.ended', true),
        map((draft, index): EvidenceEvent => ({ ...draft, seq: firstSeq + index, atMs: Math.floor(clock.now()) })),
      )
      .subscribe(this.#evidence$);
    // RxJS would report a subscriber's error later and elsewhere. In a task of the clock, it fails the run at once.
    this.#evidence$.subscribe((event) => clock.spawn(async () => sink.onEvent(event)));
    this.#gateway.inputs$.subscribe((input) => clock.spawn(async () => sink.onInput?.(input)));
  }

  /** Emits the first events. The gateway learns from them, and from the earlier ones, what the agent has seen and done. */
  #begin(earlier: readonly EvidenceEvent[], firstEvents: readonly Draft[]): void {
    for (const event of earlier) this.#gateway.recall(event);
    const recalling = this.#evidence$.subscribe((event) => this.#gateway.recall(event));
    for (const draft of firstEvents) this.#run$.next(draft);
    recalling.unsubscribe();
  }

  /** Starts a task for each entry of the schedule, and one that invokes the agent unless a mode's script does that. */
  #spawn(schedule: Schedule, fromMs: number): void {
    const [clock, nemesis] = [this.#clock, this.#nemesis];
    const faults = new Map(this.#spec.catalogue.map((fault) => [fault.id, fault]));
    for (const planned of schedule.faults)
      clock.spawn(() => nemesis.play(planned, must(faults.get(planned.catalogueId), planned.catalogueId)));
    for (const deploy of schedule.deploys)
      clock.spawn(() => playDeploy(this.#context, deploy, () => nemesis.held(deploy.service)));
    for (const noise of schedule.noise) clock.spawn(() => this.#noise.play(noise));
    if (!this.#spec.config.task) clock.spawn(() => this.#gateway.invokeBetween(fromMs, schedule.durationMs));
  }

  #modeContext(earlier: readonly EvidenceEvent[]): ModeContext {
    const { app, venue, pipeline, clock, seed, evidence$ } = this.#context;
    return {
      app,
      venue,
      pipeline,
      clock,
      seed,
      evidence$,
      nemesis: this.#nemesis,
      gateway: this.#gateway,
      overlay: this.#overlay,
      secrets: this.#secrets,
      examples: this.#examples,
      earlier,
      emit: (event) => this.#run$.next(event),
    };
  }

  /** Resolves at the end of the schedule, where a recorded run was cut short, or just after the signal aborts. */
  #end(cutShort: RepeatStart['cutShort'], signal: AbortSignal | undefined): Promise<Draft<'run.ended'>> {
    const clock = this.#clock;
    return new Promise((resolve) => {
      const endAt = (atMs: number, complete: boolean, reason?: string): void =>
        void clock.lastAt(atMs + END_OFFSET_MS).then(() => resolve({ type: 'run.ended', complete, reason }));
      const interrupt = (): void => endAt(Math.floor(clock.now()) + 1, false, String(signal?.reason));
      endAt(this.#spec.schedule.durationMs, true);
      if (cutShort) endAt(cutShort.atMs, false, cutShort.reason);
      if (signal?.aborted) interrupt();
      else signal?.addEventListener('abort', interrupt, { once: true });
    });
  }
}
