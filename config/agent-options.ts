import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { AGENTS, type AgentKind } from '../agent-runtime/agents/index.ts';
import { type AgentSettings, type Secrets } from '../agent-runtime/settings.ts';
import { InputError } from '../common/errors.ts';
import { modelOf } from './model-options.ts';
import { DEFAULTS, type NameIn, namesIn, type OptionsOf } from './option-table.ts';
import type { Source } from './problems.ts';
import { agentVariable } from './secrets.ts';

/** The name of an agent that a program hands to the library. */
const IN_PROCESS = 'in-process';

const MODEL_FIELDS: readonly Field[] = namesIn('model', 'pacing');

/** The options that only some agents take. */
export const AGENT_FIELDS: readonly Field[] = [...namesIn('outside'), ...MODEL_FIELDS];

export type Field = NameIn<'outside' | 'model' | 'pacing'>;
type AgentFields = Pick<OptionsOf<'run'>, Field | 'agent'>;

const OF_THE_GATEWAY: readonly Field[] = [
  'gatewayPort',
  'gatewayToken',
  'gatewayHost',
  'gatewayListen',
  'openPrometheus',
];
const OF_A_PROCESS: readonly Field[] = ['command', 'agentEnv', 'isolation', 'mount', ...OF_THE_GATEWAY];
/** With a scribe, these are the scribe's. */
const OF_A_SCRIBE = MODEL_FIELDS.filter((field) => field !== 'model' && field !== 'prompt');
const OF_A_CODING_AGENT: readonly Field[] = [
  ...OF_A_PROCESS,
  'shell',
  'model',
  'baseUrl',
  'prompt',
  'contextBudget',
  'prices',
  'maxCost',
  'requestTimeout',
  'retries',
];
const FIELDS_OF: Readonly<Record<string, readonly Field[]>> = {
  command: [...OF_A_PROCESS, 'scribe', 'maxCost'],
  webhook: ['url', 'scribe', 'maxCost', ...OF_THE_GATEWAY],
  external: ['maxCost', ...OF_THE_GATEWAY],
  [IN_PROCESS]: ['maxCost'],
  'claude-code': OF_A_CODING_AGENT,
  codex: [...OF_A_CODING_AGENT, 'modelOption'],
};
export const PROVIDER_OF: Readonly<Record<string, string>> = { 'claude-code': 'anthropic', codex: 'openai' };

export interface ChosenAgent {
  agent: string;
  kind: AgentKind['kind'];
  settings: AgentSettings;
  secrets: Secrets;
}

export function takes(agent: string, field: Field, { scribe }: Pick<AgentFields, 'scribe'> = {}): boolean {
  if (scribe && takes(agent, 'scribe') && OF_A_SCRIBE.some((each) => each === field)) return true;
  return AGENTS.get(agent)?.kind === 'model'
    ? MODEL_FIELDS.includes(field)
    : (FIELDS_OF[agent]?.includes(field) ?? false);
}

/** The agent that `--agent` names or, failing that, the one that a command, a model or a URL implies. */
export function agentNamedIn({ agent, command, model, url }: AgentFields): string {
  return agent ?? (command ? 'command' : model ? 'react' : url ? 'webhook' : DEFAULTS.agent);
}

export function agentOf(options: AgentFields, source: Source, inProcess: boolean): ChosenAgent {
  const agent = inProcess ? IN_PROCESS : agentNamedIn(options);
  const kind = AGENTS.get(agent)?.kind ?? 'outside';
  const misplaced = AGENT_FIELDS.find((field) => options[field] !== undefined && !takes(agent, field, options));
  if (misplaced) {
    const takers = [...AGENTS.keys()].filter((each) => takes(each, misplaced));
    throw new InputError(
      `${source.nameOf(misplaced)} does not go with the agent ${agent}; it is for ${takers.join(', ')}`,
    );
  }
  if (agent === 'command' && !options.command)
    throw new InputError('the agent command needs a program; end with: -- python agent.py');
  if (agent === 'webhook' && !options.url) throw new InputError('the agent webhook needs --url');
  const provider = PROVIDER_OF[agent];
  if (takes(agent, 'model') && (!options.model || (provider ?? options.model.provider) !== options.model.provider)) {
    throw new InputError(
      `the agent ${agent} needs --model ${provider ? `${provider}/NAME` : 'openai/NAME or anthropic/NAME'}`,
    );
  }

  const model = options.model && modelOf(options, options.model, source, kind === 'model');
  const scribe = options.scribe && modelOf(options, options.scribe, source, true);
  const billed = model ?? scribe;
  const environment =
    options.agentEnv && Object.fromEntries(options.agentEnv.map((given) => variableFor(given, source.folder)));
  const typed = options.agentEnv?.flatMap((given) => /^(\w+)=/.exec(given)?.[1] ?? []);
  const url = options.url === undefined ? undefined : new URL(options.url);
  const { command, isolation, shell, gatewayPort: port, gatewayListen: listen, gatewayHost: host } = options;
  return {
    agent,
    kind,
    settings: {
      model: model?.settings,
      command,
      agentEnv: environment && Object.keys(environment),
      isolation,
      mounts: options.mount?.map((path) => mountOf(path, source)),
      shell,
      openPrometheus: options.openPrometheus,
      scribe: scribe?.settings,
      maxCostUsd: billed ? undefined : options.maxCost,
      gateway: (port ?? listen ?? host) === undefined ? undefined : { port, listen, host },
      url: url && url.origin + url.pathname,
    },
    secrets: { apiKey: billed?.apiKey, environment, typed, url: options.url, token: options.gatewayToken },
  };
}

function mountOf(given: string, { nameOf, pathOf }: Source): string {
  const path = resolve(pathOf('mount', given));
  if (!existsSync(path)) throw new InputError(`${nameOf('mount')}: there is no ${path}`);
  return path;
}

function variableFor(given: string, folder: string): [name: string, value: string] {
  const [name = '', ...rest] = given.split('=');
  return [name, rest.length > 0 ? rest.join('=') : agentVariable(name, folder)];
}
