import { join } from 'node:path';
import { z } from 'zod';
import { AGENTS } from '../agent-runtime/agents/index.ts';
import { agentSettingsSchema } from '../agent-runtime/settings.ts';
import { reportPathOf, stemOf } from '../bundles/beside.ts';
import { RERUNS_FOLDER } from '../bundles/find.ts';
import { type Bundle, readBundle } from '../bundles/read.ts';
import { InputError } from '../common/errors.ts';
import type { RunSpec } from '../orchestrator/engine/spec.ts';
import { type PrivateParts, recordedSpec, replayObstacle } from '../orchestrator/runs/recorded.ts';
import { planRerun, type RerunRequest } from '../orchestrator/runs/rerun-plan.ts';
import { AGENT_FIELDS, agentOf, type ChosenAgent, type Field } from './agent-options.ts';
import { pathsIn, readAppFolder } from './app-folder/folder.ts';
import { duration, listOf, text, yesOrNo } from './fields.ts';
import { type Given, readOptions } from './given.ts';
import { MAX_RUN_MS } from './limits.ts';
import { DEFAULTS, fieldsOf } from './option-table.ts';
import { privatePartsOf } from './private-parts.ts';
import { checkedFlags } from './problems.ts';
import { checkThinkTime, defaultThinkTime, type Options, type ResolvedRun, runSchema } from './run-options.ts';

/** Turns a bundle and the options of `marathon rerun` into a planned run. The bundle decides the world, and they the agent. */

const SHARED_WITH_RUN = ['agent', 'label', 'thinkTime', 'clock', 'app', 'faultPack', 'out'] as const;

/** The options of `run` that a rerun takes too. */
export type AgentOptionName = (typeof SHARED_WITH_RUN)[number] | Field;
export const agentFields = fieldsOf<AgentOptionName>(...SHARED_WITH_RUN, ...AGENT_FIELDS);

export const faultIds = listOf(text("a fault's id, such as F4", 20));
export const handOverTime = duration(0, MAX_RUN_MS);

const flagsSchema = z.strictObject({
  ...agentFields,
  fault: faultIds.optional(),
  from: handOverTime.optional(),
  emptyWorkspace: yesOrNo.optional(),
});

/** Who takes over, and where the reruns go. */
export interface RerunSettings {
  given: Given<Options>;
  /** The agent is an object that a program has given to the library. */
  inProcess: boolean;
  out: string;
  packFolders: string[];
  appPath: string | undefined;
}

export type ResolvedRerun = ResolvedRun & { parent: Bundle };

/** Checks the bundle, the config file and the flags. Nothing has started if this throws. */
export function resolveRerun(
  bundlePath: string,
  configPath: string | undefined,
  flags: Record<string, unknown>,
  inProcess = false,
): ResolvedRerun {
  const { fault: faults, from: fromMs, emptyWorkspace } = checkedFlags(flagsSchema, flags);
  if (!faults && fromMs === undefined)
    throw new InputError('say what to rerun: a fault, as in --fault F4, or all from a time on, as in --from 25m');
  const settings = readRerunSettings(configPath, flags, inProcess);
  return rerunOf(readBundle(bundlePath), { faults, fromMs, emptyWorkspace }, settings);
}

/** The config file is that of a run. What it says of the world is not used, and nor are flags that are not `agentFields`. */
export function readRerunSettings(
  configPath: string | undefined,
  flags: Record<string, unknown>,
  inProcess: boolean,
): RerunSettings {
  const ofAgent = Object.fromEntries(Object.entries(flags).filter(([name]) => name in agentFields));
  const given = readOptions(runSchema, configPath, ofAgent);
  const { options, pathOf } = given;
  const out = pathOf('out', options.out ?? DEFAULTS.out);
  const packFolders = (options.faultPack ?? []).map((path) => pathOf('faultPack', path));
  return {
    given,
    inProcess,
    out: flags.out === undefined ? join(out, RERUNS_FOLDER) : out,
    packFolders,
    appPath: options.app === undefined ? undefined : pathOf('app', options.app),
  };
}

export function namesAgent({ given: { options }, inProcess }: RerunSettings): boolean {
  return inProcess || (options.agent ?? options.command ?? options.model ?? options.url) !== undefined;
}

export function partsFor(parent: Bundle, { packFolders, appPath }: RerunSettings): PrivateParts {
  return privatePartsOf(parent, packFolders, appPath);
}

/** Why no part of a bundle can be rerun, if none can. Without `parts`, it is assumed that those can be had. */
export function rerunObstacle(bundle: Bundle, parts?: PrivateParts): string | undefined {
  const { task, rerun } = bundle.manifest.config;
  if (rerun) return 'It is a rerun itself; name its parent.';
  if (task) return 'It is an episode or a drill, which is run again whole, with --tasks.';
  return replayObstacle(bundle, parts);
}

export function rerunOf(parent: Bundle, request: RerunRequest, settings: RerunSettings): ResolvedRerun {
  const { given, out, packFolders, appPath } = settings;
  const parts = partsFor(parent, settings);
  const obstacle = rerunObstacle(parent, parts);
  if (obstacle) throw new InputError(`${parent.path} cannot be rerun. ${obstacle}`);
  const recorded = recordedSpec(parent, parts);
  const before = recorded.config;
  const { agent, kind, settings: ofAgent, secrets } = chosenAgent(before.agent, settings, parent.path);
  const { label, clock = before.clock, thinkTime: asked } = given.options;
  checkThinkTime(asked, before.budgetMs, given.nameOf);
  const config: RunSpec['config'] = {
    ...before,
    ...Object.fromEntries(Object.keys(agentSettingsSchema.shape).map((field) => [field, undefined])),
    ...ofAgent,
    agent,
    label,
    clock,
    thinkTime: asked ?? (agent === before.agent ? before.thinkTime : defaultThinkTime(kind)),
    rerun: planRerun(parent, recorded, request),
  };
  const appFiles = parts.appFolder && appPath ? pathsIn(readAppFolder(appPath)) : [];
  return {
    parent,
    spec: { ...recorded, config },
    hidden: [...given.files, ...packFolders, ...appFiles, parent.path, reportPathOf(parent.path), stemOf(parent.path)],
    callerFolder: given.folder,
    secrets,
    out,
  };
}

/** A bundle may come from anyone, so its command is never run, and no key is sent to its model's address. */
function chosenAgent(recorded: string, settings: RerunSettings, path: string): ChosenAgent {
  const { given, inProcess } = settings;
  if (namesAgent(settings)) return agentOf(given.options, given, inProcess);
  const agent = [...AGENTS.keys()].find((name) => name === recorded);
  if (agent && (agent === 'external' || AGENTS.get(agent)?.kind === 'scripted'))
    return agentOf({ ...given.options, agent }, given, false);
  throw new InputError(
    `${path} was played by the agent ${recorded}, whose settings are never taken from a bundle; ` +
      'name the agent that takes over with its config file, --agent, --model or a command after --',
  );
}
