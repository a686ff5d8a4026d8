import { realpathSync } from 'node:fs';
import type { Agent, AgentSetup, SeatedAgent } from '../../agent-runtime/agent.ts';
import { AGENTS, type Script } from '../../agent-runtime/agents/index.ts';
import type { Confidences } from '../../agent-runtime/settings.ts';
import { InputError, messageOf, must } from '../../common/errors.ts';
import type { RunConfig } from './config.ts';
import type { RunFolder } from './run-folder.ts';

export interface Hiring extends Pick<Partial<AgentSetup>, 'announce' | 'hidden'> {
  /** An agent in this process, in place of one that the config names. */
  agent?: Agent | undefined;
  confidences?: Confidences;
}

export interface Hired {
  agentFor(script: Script): SeatedAgent;
  /** It may use a model that the harness does not see. */
  opaque: boolean;
  close(): Promise<void>;
}

/** Makes a run's agent ready. It rejects, before the run has begun, if the agent cannot work. */
export async function hire(
  config: RunConfig,
  folder: RunFolder,
  hiring: Hiring,
  run: Pick<AgentSetup, 'signal' | 'note' | 'stopRun'>,
): Promise<Hired> {
  const { agent: own, confidences = {}, announce = () => undefined, hidden = [] } = hiring;
  const close = async (): Promise<void> => undefined;
  if (own) {
    folder.record.isolation = 'none';
    const agent: SeatedAgent = {
      invoke: (briefing, seat) =>
        own.invoke(briefing, { call: (tool, args) => seat.call(tool, args), signal: seat.signal }),
    };
    return { agentFor: () => agent, opaque: true, close };
  }
  const kind = must(AGENTS.get(config.agent), `agent ${config.agent}`);
  if (kind.kind === 'scripted') return { agentFor: kind.make, opaque: false, close };
  const { model, command, agentEnv, isolation, url, thinkTime } = config;
  const agent = await kind
    .open({
      ...run,
      settings: { model, command, agentEnv, isolation, url },
      confidences,
      thinkTime,
      announce,
      record: folder.record,
      redact: folder.redact,
      workspace: folder.workspace.folder,
      callerFolder: realpathSync('.'),
      hidden: [folder.out, folder.path, ...hidden],
    })
    .catch((error: unknown) => {
      throw run.signal.aborted && !(error instanceof InputError)
        ? new Error(`stopped before the run began: ${messageOf(run.signal.reason)}`)
        : error;
    });
  return { agentFor: () => agent, opaque: kind.kind !== 'model', close: async () => agent.close?.() };
}
