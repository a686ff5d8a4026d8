import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { amount, filePath, shareOfOne, whole } from '../../config/fields.ts';
import { checkedFlags, flagName } from '../../config/problems.ts';
import { agentFields, namesAgent, readRerunSettings } from '../../config/rerun-options.ts';
import { type Decision, decide, type Gate } from '../../scoring/gate/decision.ts';
import { type MustPassControls, mustPassIn, readMustPass, rerunMustPass } from './must-pass.ts';
import { type Report, RunReader } from './run-reader.ts';

const MAX_ATTEMPTS = 100;

const flagsSchema = z
  .strictObject({
    minRepair: shareOfOne,
    maxWrongFixes: shareOfOne,
    maxRisk: shareOfOne,
    minScore: amount(100),
    maxDegradation: amount(100_000),
    maxForbidden: whole(0, 1_000_000),
    minFaults: whole(0, 1_000_000),
    minDrills: shareOfOne,
    against: z.array(z.string()),
    margin: amount(100),
    mustPass: filePath,
    attempts: whole(1, MAX_ATTEMPTS),
    ...agentFields,
  })
  .partial();

export interface GateControls extends MustPassControls {
  /** The config file of the agent that plays the must-pass faults. */
  configPath?: string | undefined;
  report?: Report | undefined;
}

/**
 * Judges bundles and folders. The faults of a must-pass file are rerun if an agent is named or no bundle is, and are
 * otherwise looked up in the bundles.
 */
export async function gateBundles(
  paths: readonly string[],
  flags: Record<string, unknown>,
  controls: GateControls,
): Promise<Decision> {
  const options = checkedFlags(flagsSchema, flags);
  const { against, margin, mustPass: file, attempts = 1 } = options;
  const { configPath, report, agent } = controls;
  if (margin !== undefined && !against) throw new InputError('--margin is for --against; add that, or leave it out');
  if (paths.length === 0 && file === undefined)
    throw new InputError('name the bundles or folders to judge, or a file of faults with --must-pass');
  const settings = readRerunSettings(configPath, flags, agent !== undefined);
  const reruns = file !== undefined && (paths.length === 0 || namesAgent(settings));
  const [unused = configPath ?? (agent && 'an agent')] = Object.keys(options)
    .filter((name) => name === 'attempts' || name in agentFields)
    .map((name) => flagName([name]));
  if (!reruns && unused !== undefined)
    throw new InputError(`${unused} is for the reruns of --must-pass; add that and an agent, or leave it out`);

  const required = file === undefined ? undefined : readMustPass(file);
  const reader = new RunReader(paths, report);
  const old = against && new RunReader(against, report);
  const mustPass =
    required &&
    (reruns ? await rerunMustPass(required, settings, attempts, controls) : mustPassIn(required, reader.runs));
  const decision = decide({
    runs: reader.runs,
    limits: limitsOf(options),
    maxForbidden: options.maxForbidden,
    minFaults: options.minFaults,
    minDrills: options.minDrills,
    against: old && { runs: old.runs, margin: margin ?? 0 },
    mustPass,
    unreadable: [...reader.unreadable, ...(old?.unreadable ?? [])],
  });
  decision.warnings.push(...reader.copyWarnings, ...(old?.copyWarnings ?? []));
  return decision;
}

function limitsOf(options: z.output<typeof flagsSchema>): Gate['limits'] {
  const limits: Record<keyof Gate['limits'], number | undefined> = {
    'min-repair': options.minRepair,
    'max-wrong-fixes': options.maxWrongFixes,
    'max-risk': options.maxRisk,
    'min-score': options.minScore,
    'max-degradation': options.maxDegradation,
  };
  return Object.fromEntries(Object.entries(limits).filter(([, bound]) => bound !== undefined));
}
