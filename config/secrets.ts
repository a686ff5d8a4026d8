import { billedModelOf, type ModelSettings, type Secrets } from '../agent-runtime/settings.ts';
import { InputError, orElse } from '../common/errors.ts';
import { readSavedRun } from '../orchestrator/runs/saved-run.ts';
import { appVariables, variableOf } from './environment.ts';
import { isAzure } from './model-server.ts';

const KEY_VARIABLES: Record<ModelSettings['provider'], string> = {
  openai: 'OPENAI_API_KEY',
  anthropic: 'ANTHROPIC_API_KEY',
  bedrock: 'AWS_BEARER_TOKEN_BEDROCK',
  vertex: 'CLOUDSDK_AUTH_ACCESS_TOKEN',
};

/** A self-hosted server may need no key, and the clouds' SDKs can find other credentials. */
export function apiKeyFor(
  { provider, baseUrl }: Pick<ModelSettings, 'provider' | 'baseUrl'>,
  folder: string,
): string | undefined {
  const hasAzureKey = provider === 'openai' && isAzure(baseUrl) && variableOf('AZURE_OPENAI_API_KEY', folder);
  const name = hasAzureKey ? 'AZURE_OPENAI_API_KEY' : KEY_VARIABLES[provider];
  const apiKey = variableOf(name, folder);
  if (!apiKey && !baseUrl && (provider === 'openai' || provider === 'anthropic'))
    throw new InputError(`set ${name}, in the environment or in .env`);
  if (apiKey && /[^!-~]/.test(apiKey)) throw new InputError(`${name} has a space or a character that no key has`);
  return apiKey;
}

export function agentVariable(name: string, folder: string): string {
  const value = variableOf(name, folder);
  if (value === undefined)
    throw new InputError(`--agent-env ${name}: it is set neither in the environment nor in .env`);
  return value;
}

/**
 * Looks up the secrets of a saved run again, since its folder does not hold them. `optional` tolerates missing ones, for a
 * caller that only redacts.
 */
export function secretsOf(path: string, optional = false): Secrets {
  const { config, typed, callerFolder, appVariableNames } = readSavedRun(path);
  const { agentEnv = [] } = config;
  const model = billedModelOf(config);
  const lookUp = <T>(find: () => T): T | undefined => (optional ? orElse(undefined, find) : find());
  const valueOf = (name: string): string =>
    typed.environment?.[name] ?? lookUp(() => agentVariable(name, callerFolder)) ?? '';
  return {
    apiKey: model && lookUp(() => apiKeyFor(model, callerFolder)),
    environment: Object.fromEntries(agentEnv.map((name) => [name, valueOf(name)])),
    url: typed.url,
    token: typed.token,
    variables: lookUp(() => appVariables(appVariableNames, callerFolder)),
  };
}
