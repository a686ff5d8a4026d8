/** Compares and gates bundles, and reruns their faults, from a program. Each function gives what its command's `--json` does. */
import { z } from 'zod';
import type { Agent } from '../agent-runtime/agent.ts';
import { InputError, must } from '../common/errors.ts';
import { requireSupportedSystem } from '../common/system.ts';
import { filePath } from '../config/fields.ts';
import type { InputOf } from '../config/option-table.ts';
import { checkedFlags } from '../config/problems.ts';
import { type AgentOptionName, resolveRerun } from '../config/rerun-options.ts';
import { compareBundles, compareFields } from '../orchestrator/judging/compare.ts';
import { type DiffResult, diffBundles } from '../orchestrator/judging/diff.ts';
import { gateBundles } from '../orchestrator/judging/gate.ts';
import { runRerun } from '../orchestrator/runs/rerun.ts';
import type { Comparison } from '../scoring/compare/comparison.ts';
import type { Dimension } from '../scoring/compare/runs.ts';
import type { Decision } from '../scoring/gate/decision.ts';
import type { RerunResult } from '../scoring/rerun.ts';
import type { BundleResult } from '../scoring/score.ts';

export type { FaultDiff } from '../scoring/compare/diff.ts';
export type { MustPassResult } from '../scoring/gate/must-pass.ts';
export type { Comparison, Decision, DiffResult, RerunResult };

/** Bundles, and folders with bundles in them. */
type Paths = string | readonly string[];

/** The agent that takes over, with the options of `run` that go with it. */
export interface TakeOverOptions extends Pick<InputOf<'run'>, Exclude<AgentOptionName, 'agent'>> {
  /** Your own agent, or the name of a built-in one. By default the bundle's, if that is scripted. */
  agent?: Agent | string;
  /** A run's config file, over which these options win. What it says of the world is not used. */
  config?: string;
  /** Ends the rerun early. */
  signal?: AbortSignal;
  onNote?(this: void, note: string): void;
}

export interface RerunOptions extends TakeOverOptions {
  /** Such as `'F4'`. The agent takes over at the invocation before the first of them. */
  fault?: string | readonly string[];
  /** The time of the hand-over, such as `'25m'`. Without `fault`, every fault that is left is judged. */
  from?: string;
  emptyWorkspace?: boolean;
}

export interface CompareOptions {
  /** By default, those that vary. */
  by?: Dimension | readonly Dimension[];
  /** The label, agent, model, bundle or folder that the others are set against. */
  base?: string;
}

export interface GateOptions extends TakeOverOptions {
  minRepair?: number;
  maxWrongFixes?: number;
  maxRisk?: number;
  minScore?: number;
  maxDegradation?: number;
  maxForbidden?: number;
  minFaults?: number;
  minDrills?: number;
  /** Older runs on the same seeds. */
  against?: Paths;
  margin?: number;
  /** A file from `diff`. Its faults are rerun if an agent is named or no bundle is, and otherwise looked up in the bundles. */
  mustPass?: string;
  attempts?: number;
}

/** Replays a run up to a fault, hands over to an agent and stops at the verdict. `rerun.faults` has the old and new verdicts. */
export async function rerun(
  bundle: string,
  { config, signal, onNote, ...options }: RerunOptions,
): Promise<BundleResult & { rerun: RerunResult }> {
  requireSupportedSystem();
  const { agent, flags } = splitAgent(options);
  const { parent, spec, ...launch } = resolveRerun(bundle, config, flags, agent !== undefined);
  const result = await runRerun(parent, spec, { ...launch, agent, signal, onNote });
  return { ...result, rerun: must(result.rerun, 'rerun') };
}

/** Means, intervals and paired differences. It throws an `InputError` if no run can be used. */
export function compare(paths: Paths, options: CompareOptions = {}): Comparison {
  const { reader, comparison } = compareBundles([paths].flat(), checkedFlags(z.strictObject(compareFields), options));
  if (!comparison)
    throw new InputError(['there is nothing to compare', ...reader.flaws, ...reader.warnings].join('\n'));
  return comparison;
}

/** The faults won and lost between two bundles or folders. With `mustPass`, it adds the new runs' wins to that file. */
export async function diff(oldPath: string, newPath: string, options: { mustPass?: string } = {}): Promise<DiffResult> {
  const { mustPass } = checkedFlags(z.strictObject({ mustPass: filePath.optional() }), options);
  return diffBundles(oldPath, newPath, mustPass);
}

/** Answers go, no-go or inconclusive. With `mustPass`, the paths may be an empty list. */
export async function gate(
  paths: Paths,
  { config, signal, onNote, against, ...options }: GateOptions = {},
): Promise<Decision> {
  if (options.mustPass !== undefined) requireSupportedSystem();
  const { agent, flags } = splitAgent(options);
  const all = { ...flags, against: against === undefined ? undefined : [against].flat() };
  return gateBundles([paths].flat(), all, { configPath: config, agent, signal, onNote });
}

/** An agent that is an object is not an option that can be checked and stored. */
function splitAgent({ agent, ...rest }: TakeOverOptions): { agent?: Agent; flags: Record<string, unknown> } {
  return typeof agent === 'object' ? { agent, flags: rest } : { flags: { ...rest, agent } };
}
