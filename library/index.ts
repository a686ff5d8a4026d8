/** Runs a marathon, and scores a bundle, from a program. */
import type { Agent } from '../agent-runtime/agent.ts';
import { readBundle } from '../bundles/read.ts';
import type { InputOf } from '../config/option-table.ts';
import { resolveRun } from '../config/run-options.ts';
import { secretsOf } from '../config/secrets.ts';
import { continueRun, runMarathon } from '../orchestrator/runs/run.ts';
import type { ReviewedResult } from '../scoring/adjudication.ts';
import type { BundleResult } from '../scoring/score.ts';

export type {
  Agent,
  AlertView,
  Briefing,
  IncidentView,
  OperationView,
  Reply,
  ToolClient,
} from '../agent-runtime/agent.ts';

import { requireSupportedSystem } from '../common/system.ts';
import { scoreWithReviews } from '../config/adjudication-file.ts';

export { listedTools as listTools, type ToolListing } from '../agent-runtime/tools/listing.ts';
export { InputError } from '../common/errors.ts';
export { RunSuspended } from '../orchestrator/runs/suspension.ts';
export type { Adjudication, ReviewedResult } from '../scoring/adjudication.ts';
export type { BundleResult, FaultResult } from '../scoring/score.ts';
export * from './environment.ts';
export * from './judging.ts';

/** Every option of `marathon run`, in camel case. Durations are texts such as `'90s'`. */
export interface RunOptions extends Omit<InputOf<'run'>, 'agent'> {
  /** Your own agent, or the name of a built-in one. */
  agent: Agent | string;
  /** A config file, over which these options win. */
  config?: string;
  /** Ends the run early. What exists is sealed, marked incomplete. */
  signal?: AbortSignal;
  /** Gets warnings, and the errors of an agent that crashes from the start. */
  onNote?(this: void, note: string): void;
}

/** Runs a marathon, seals it and scores it. Options that cannot be used reject with an `InputError` before anything starts. */
export async function run({
  agent,
  config,
  signal,
  onNote,
  ...options
}: Partial<RunOptions> = {}): Promise<BundleResult> {
  requireSupportedSystem();
  const inProcess = typeof agent === 'string' ? undefined : agent;
  const { spec, ...launch } = resolveRun(
    config,
    { ...options, agent: inProcess ? undefined : agent },
    inProcess !== undefined,
  );
  return runMarathon(spec, { ...launch, agent: inProcess, signal, onNote });
}

/** Goes on with the run in a folder, after a crash or a `RunSuspended`. An agent of your own must be given again. */
export async function resume(
  folder: string,
  { agent, signal, onNote }: Pick<RunOptions, 'signal' | 'onNote'> & { agent?: Agent } = {},
): Promise<BundleResult> {
  requireSupportedSystem();
  return continueRun(folder, { agent, signal, onNote, secrets: secretsOf(folder) });
}

/** Verifies a bundle and scores it, as `marathon score --json` does. A mistake in its adjudication file is named in `notes`. */
export function score(bundle: string): ReviewedResult {
  return scoreWithReviews(readBundle(bundle));
}
