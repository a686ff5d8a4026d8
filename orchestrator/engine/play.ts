import { Pipeline } from '../../changes/pipeline.ts';
import { messageOf } from '../../common/errors.ts';
import type { EngineFor } from '../../venues/runtime/engine.ts';
import { ownEngine } from '../../venues/runtime/own-engine.ts';
import { sandboxEngine } from '../../venues/runtime/sandbox.ts';
import { openInThread } from '../../venues/runtime/thread/client.ts';
import { NO_WALL_TIME_LIMIT, WallTimeLimit } from '../../venues/runtime/wall-time-limit.ts';
import { openVenue, type VenueAccess } from './open-venue.ts';
import type { Sink } from './sink.ts';
import type { RunSpec } from './spec.ts';
import type { Start } from './start.ts';
import { type PlayAgent, World } from './world.ts';

export interface PlayOptions extends VenueAccess {
  start?: Start | undefined;
  /** Ends the run early, marked incomplete, with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/**
 * The one loop behind every run, replay and admission. It opens the spec's venue, plays the schedule against the agent's
 * inputs, and gives the sink one ordered stream of evidence. On the embedded venue, that stream depends on the config
 * and the inputs alone.
 */
export async function play(spec: RunSpec, agent: PlayAgent, sink: Sink, options: PlayOptions = {}): Promise<void> {
  const { start, signal } = options;
  const engineFor = codeEngines(spec, sink, start);
  const opened = await openVenue(spec, sink, start, options, engineFor);
  const { venue, clock, place } = opened;
  try {
    if (place) sink.onNote?.(`Checking the cluster, and preparing ${place}`);
    await venue.prepare(signal).catch((error: unknown) => {
      throw signal?.aborted ? new Error('interrupted before the run began') : error;
    });
    const app = opened.preparedApp?.() ?? spec.app;
    const landings = start?.kind === 'mid-run' ? start.landings : undefined;
    const { linted = 'untrusted', schedule } = spec;
    const pipeline = new Pipeline(app, clock, venue.workloads, engineFor, landings, linted, schedule.codeShare);
    if (place) await pipeline.warmUp();
    await new World(spec, agent, opened, app, pipeline).run(sink, start, signal);
  } finally {
    // The evidence must be sealed even if the cluster has gone.
    await venue
      .stop()
      .catch((error: unknown) => sink.onNote?.(`${messageOf(error)}; run marathon cleanup for ${place}`));
  }
}

/** Decides whether a service's code runs natively or in the sandbox. */
function codeEngines({ app, sandbox = 'untrusted' }: RunSpec, sink: Sink, start: Start | undefined): EngineFor {
  const own = ownEngine(app);
  if (sandbox === 'nothing') return () => own;
  const onKill = (entry: number): void => sink.onInput?.({ kind: 'sandbox-kill', entry });
  const limit =
    sandbox === 'everything'
      ? NO_WALL_TIME_LIMIT
      : new WallTimeLimit(onKill, start?.kind === 'repeat' ? start : undefined, openInThread);
  const sandboxed = sandboxEngine(limit);
  return ({ trusted }) => (trusted && sandbox === 'untrusted' ? own : sandboxed);
}
