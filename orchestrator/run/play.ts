import { map, merge, Subject, takeWhile } from 'rxjs';
import type { Answers } from '../../agent-runtime/agents/oracle.ts';
import { Gateway, type InputSource } from '../../agent-runtime/gateway.ts';
import type { Workspace } from '../../agent-runtime/workspace.ts';
import type { App } from '../../apps/app.ts';
import type { Draft, EvidenceEvent } from '../../bundles/evidence.ts';
import type { Input } from '../../bundles/inputs.ts';
import { Pipeline } from '../../changes/pipeline.ts';
import type { Clock } from '../../common/clock.ts';
import { messageOf, must } from '../../common/errors.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import type { Schedule } from '../../schedules/schedule.ts';
import { Backstop } from '../../venues/runtime/backstop.ts';
import type { EngineFor } from '../../venues/runtime/engine.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';
import { sandboxEngine } from '../../venues/runtime/sandbox.ts';
import { Background } from './background.ts';
import type { RunConfig } from './config.ts';
import { Nemesis } from './nemesis.ts';
import { type OpenVenue, openVenue } from './open-venue.ts';
import type { Stage } from './stage.ts';
import { worldEvents } from './streams.ts';

/** A run ends between two whole milliseconds, so that it never ties with an agent's input. */
const END_OFFSET_MS = 0.75;

export interface Play {
  config: RunConfig;
  app: App;
  catalogue: readonly AdmittedFault[];
  schedule: Schedule;
  sourceFor(run: Pick<OpenVenue, 'clock' | 'wallNow'> & { answers(this: void): Answers }): InputSource;
  onEvent(event: EvidenceEvent): void;
  onInput?(input: Input): void;
  /** Gets what a person who is waiting should know, and that is no part of the evidence. */
  onNote?(this: void, note: string): void;
  /** Plays faults as it sees fit, beside the schedule's. The run ends when it does. */
  conduct?(stage: Stage, nemesis: Nemesis): Promise<void>;
  workspace?: Workspace;
  /** Ends the run early, marked incomplete, with the signal's reason. */
  signal?: AbortSignal;
  /** In a replay: what the earlier run did not leave to its agent. */
  replaying?: { sandboxKills: ReadonlySet<number>; cutShort?: { atMs: number; reason: string | undefined } };
  /** Runs even the harness's own code in the sandbox. The evidence must be the same. */
  sandboxEverything?: boolean;
}

/**
 * The one loop behind every run, replay and admission: it plays a schedule against an agent's inputs, and merges all
 * that happens into one ordered stream of evidence. On the embedded venue, that stream depends on the config and
 * the inputs alone.
 */
export async function play(options: Play): Promise<void> {
  const { config, app, signal, onNote } = options;
  const backstop = new Backstop(
    (entry) => options.onInput?.({ kind: 'sandbox-kill', entry }),
    options.replaying?.sandboxKills,
  );
  const sandbox = sandboxEngine(backstop);
  const engineFor: EngineFor = ({ trusted }) => (trusted && !options.sandboxEverything ? nativeEngine : sandbox);
  const opened = await openVenue(options.replaying ? { ...config, clock: 'virtual' } : config, app, engineFor);
  const { venue, clock, place } = opened;
  const pipeline = new Pipeline(app, clock, venue.workloads, engineFor);
  try {
    if (place) onNote?.(`Checking the cluster, and deploying to ${place}`);
    await venue.prepare(signal).catch((error: unknown) => {
      throw signal?.aborted ? new Error('interrupted before the run began') : error;
    });
    if (place) await pipeline.warmUp();
    await perform(options, opened, pipeline);
  } finally {
    // The evidence must be sealed even if the cluster has gone.
    await venue
      .stop()
      .catch((error: unknown) => onNote?.(`${messageOf(error)}; run marathon cleanup to remove ${place}`));
  }
}

async function perform(options: Play, { venue, clock, wallNow }: OpenVenue, pipeline: Pipeline): Promise<void> {
  const { config, app, schedule, workspace } = options;
  const { seed, cadenceMs, budgetMs } = config;
  const evidence$ = new Subject<EvidenceEvent>();
  const stage: Stage = { app, venue, pipeline, clock, seed, evidence$ };
  const nemesis = new Nemesis(stage);
  const background = new Background(stage);
  const source = options.sourceFor({
    clock,
    wallNow,
    answers: () => ({ faults: nemesis.answers(), noiseAlerts: background.noiseAlerts }),
  });
  const gateway = new Gateway({ app, venue, pipeline, clock, workspace, cadenceMs, budgetMs, source });

  // RxJS reports a subscriber's error later and elsewhere. Evidence that cannot be kept must fail the run at once.
  const failing =
    <T>(keep: (value: T) => void) =>
    (value: T) =>
      clock.spawn(async () => keep(value));
  const run$ = new Subject<Draft>();
  merge(
    run$,
    nemesis.events$,
    background.events$,
    gateway.events$,
    worldEvents(venue, pipeline, (alert) => background.claims(alert)),
  )
    .pipe(
      takeWhile(({ type }) => type !== 'run.ended', true),
      map((draft, seq): EvidenceEvent => ({ ...draft, seq, atMs: Math.floor(clock.now()) })),
    )
    .subscribe(evidence$);
  evidence$.subscribe(failing((event: EvidenceEvent) => options.onEvent(event)));
  gateway.inputs$.subscribe(failing((input: Input) => options.onInput?.(input)));

  await clock.run(async () => {
    run$.next({ type: 'run.started', app: app.name, venue: config.venue, agent: config.agent, seed });
    await venue.start();
    const faults = new Map(options.catalogue.map((fault) => [fault.id, fault]));
    for (const planned of schedule.faults)
      clock.spawn(() => nemesis.play(planned, must(faults.get(planned.catalogueId), planned.catalogueId)));
    for (const deploy of schedule.deploys)
      clock.spawn(() => background.deploy(deploy, () => nemesis.heldSettings(deploy.service)));
    for (const noise of schedule.noise) clock.spawn(() => background.makeNoise(noise));
    clock.spawn(() => gateway.invokeUntil(schedule.durationMs));
    const conducted = options.conduct?.(stage, nemesis).then((): Draft => ({ type: 'run.ended', complete: true }));
    run$.next(await Promise.race([ending(clock, options), ...(conducted ? [conducted] : [])]));
  });
}

function ending(clock: Clock, { schedule, signal, replaying }: Play): Promise<Draft<'run.ended'>> {
  return new Promise((resolve) => {
    const endAt = (atMs: number, complete: boolean, reason?: string): void =>
      void clock.lastAt(atMs + END_OFFSET_MS).then(() => resolve({ type: 'run.ended', complete, reason }));
    const interrupt = (): void => endAt(Math.floor(clock.now()) + 1, false, String(signal?.reason));
    endAt(schedule.durationMs, true);
    if (replaying?.cutShort) endAt(replaying.cutShort.atMs, false, replaying.cutShort.reason);
    if (signal?.aborted) interrupt();
    else signal?.addEventListener('abort', interrupt, { once: true });
  });
}
