import { dirname } from 'node:path';
import type { Agent, ToolClient } from '../../agent-runtime/agent.ts';
import { AGENTS, type ScriptedAgentDeps } from '../../agent-runtime/agents/index.ts';
import type { AgentDriver, AgentSetup } from '../../agent-runtime/driver.ts';
import { SELF_REPORTING_AGENTS, withSelfReports } from '../../agent-runtime/outside/self-report.ts';
import type { RunControls } from '../../agent-runtime/run-controls.ts';
import { agentSettingsSchema, type Secrets } from '../../agent-runtime/settings.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import type { RunFolder } from './folder.ts';

export interface AgentOptions extends Pick<Partial<AgentSetup>, 'announce' | 'sharedLimits'> {
  /** An agent in this process, in place of one that the config names. */
  agent?: Agent | undefined;
  /** That agent may take any wall time between its calls. It needs a fixed think time. */
  untimed?: boolean | undefined;
  secrets?: Secrets | undefined;
}

export interface AgentHandle {
  agentFor(script: ScriptedAgentDeps): AgentDriver;
  close(): Promise<void>;
}

/** Makes a run's agent ready. It rejects, before the run has begun, if the agent cannot work. */
export async function openAgent(
  folder: RunFolder,
  options: AgentOptions,
  run: RunControls & Pick<AgentSetup, 'paid' | 'onOutput'>,
): Promise<AgentHandle> {
  const { agent: inProcess, untimed, secrets = {}, announce = () => undefined, sharedLimits } = options;
  const { config, callerFolder, hidden } = folder.saved;
  const { record, redact } = folder;
  const shared = { ...run, settings: agentSettingsSchema.parse(config), sharedLimits, record, redact };
  const kind = AGENTS.get(config.agent);
  if (inProcess && kind) throw new InputError(`this run's agent is ${config.agent}, and no other can take its place`);
  if (inProcess) {
    record.isolation = 'none';
    return handleOf(withSelfReports(driverOf(inProcess, untimed), shared));
  }
  if (!kind)
    throw new InputError("this run's agent was part of a program; resume it there, with the library's resume()");
  if (kind.kind === 'scripted') return { agentFor: kind.make, close: async () => undefined };
  const agent = await kind
    .open({
      ...shared,
      mode: config.task?.mode,
      secrets,
      thinkTime: config.thinkTime,
      announce,
      workspace: folder.workspace.folder,
      callerFolder,
      hidden: [dirname(folder.path), folder.path, ...hidden],
    })
    .catch((error: unknown) => {
      throw run.signal.aborted && !(error instanceof InputError)
        ? new Error(`stopped before the run began: ${messageOf(run.signal.reason)}`)
        : error;
    });
  return handleOf(SELF_REPORTING_AGENTS.includes(config.agent) ? withSelfReports(agent, shared) : agent);
}

function driverOf(agent: Agent, untimed = false): AgentDriver {
  return {
    invoke(briefing, context) {
      const tools: ToolClient = { call: (tool, args) => context.call(tool, args), signal: context.signal };
      const invoke = (): Promise<void> => agent.invoke(briefing, tools);
      return untimed ? context.uncharged(invoke) : invoke();
    },
  };
}

function handleOf(driver: AgentDriver): AgentHandle {
  return { agentFor: () => driver, close: async () => driver.close?.() };
}
