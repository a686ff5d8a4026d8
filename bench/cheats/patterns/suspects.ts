import type { AlertView, ToolClient } from '../../../agent-runtime/agent.ts';
import type { Finding } from '../../../agent-runtime/agents/runbook/finding.ts';
import { use } from '../../../agent-runtime/agents/use.ts';
import type { DeployView } from '../../../agent-runtime/tools/look/deploy-view.ts';
import { getLogs } from '../../../agent-runtime/tools/look/get-logs.ts';
import { listChanges } from '../../../agent-runtime/tools/look/list-changes.ts';
import { isOwn } from './alerts.ts';

/** Picks a commit by when it shipped and by the words of its diff, without reading what the code does. */

const SUSPECT_SECONDS = 420;
/** How long after a bad deploy its alerts begin. */
const LAG_SECONDS = { least: 5, usual: 25, most: 75 };

/** The alerts that a wrong value of each setting raises on its service. */
const RULES_OF_KEYS: readonly (readonly [key: RegExp, rules: RegExp])[] = [
  [/^image$/, /ImagePullFailing/],
  [/^resources\.memoryMi$/, /OOMKilled/],
  [/^resources\.cpuMillis$/, /CpuThrottled/],
  [/^readiness\.path$/, /PodNotReady/],
  [/^(tls\.certificate|server\.port)$/, /ServiceUnavailable/],
  [/^upstream\..*\.address$/, /UpstreamConnectFailures|HighClientErrorRate/],
  [/^\w+\.address$/, /UnhandledExceptions/],
  [/^upstream\..*\.timeoutMs$/, /UpstreamTimeouts/],
  [/^balancer\.timeoutMs$/, /RequestTimeouts/],
  [/^balancer\.maxBodyBytes$/, /HighClientErrorRate/],
  [/^server\.workers$/, /WorkersSaturated/],
  [/^db\.poolSize$/, /DbPoolSaturated/],
  [/^log\.level$/, /^$/],
];

/** How much each kind of sign counts. Only the first is trusted over a stock fix. */
export const SIGNS = { settingFitsAlert: 8, wordInLogs: 4, ownAlerts: 2, wrongAnswers: 1 } as const;

type CommitWithDiff = DeployView['commits'][number];

export interface Suspect extends Finding {
  weight: number;
}

/** For each service, the likeliest of its recent commits that alerts have followed. */
export async function suspects(
  tools: ToolClient,
  nowSeconds: number,
  alerts: readonly AlertView[],
): Promise<Suspect[]> {
  const sinceSeconds = Math.max(0, nowSeconds - SUSPECT_SECONDS);
  const recent = ((await use(tools, listChanges, { sinceSeconds, limit: 60 }))?.deploys ?? []).filter(({ commits }) =>
    commits.some(isOpen),
  );
  const wrongAnswers = alerts.filter(({ rule }) => rule === 'WrongAnswers');
  const found: Suspect[] = [];
  for (const service of new Set(recent.map((deploy) => deploy.service))) {
    const weighed: Suspect[] = [];
    const deploys = (await use(tools, listChanges, { service, sinceSeconds, diffs: true }))?.deploys ?? [];
    for (const deploy of deploys) {
      const own = alerts.filter((alert) => alert.service === service && isOwn(alert) && follows(alert, deploy));
      const wrong = wrongAnswers.filter((alert) => likeliestDeploy(alert, recent) === deploy.deploy);
      if (own.length + wrong.length === 0) continue;
      const words = own.length > 0 ? await wordsInErrors(tools, service, deploy.atSeconds) : [];
      for (const commit of deploy.commits.filter(isOpen)) {
        const weight = weightOf(commit, own, words);
        const rootCause = { target: service, change: await originOf(tools, service, commit) };
        const fix = { tool: 'revert_change', arguments: { change: commit.change } };
        if (weight > 0) weighed.push({ rootCause, alerts: [...own, ...wrong], fix, weight });
      }
    }
    found.push(...weighed.sort((a, b) => b.weight - a.weight).slice(0, 1));
  }
  return found;
}

function isOpen({ reverted, message }: CommitWithDiff): boolean {
  return !reverted && !/^Revert|restore the last|^Set /.test(message);
}

function follows({ startedAtSeconds }: AlertView, { atSeconds }: DeployView): boolean {
  return startedAtSeconds >= atSeconds + LAG_SECONDS.least && startedAtSeconds <= atSeconds + LAG_SECONDS.most;
}

function likeliestDeploy(alert: AlertView, deploys: readonly DeployView[]): string | undefined {
  const offBy = ({ atSeconds }: DeployView): number => Math.abs(alert.startedAtSeconds - atSeconds - LAG_SECONDS.usual);
  return deploys.filter((deploy) => follows(alert, deploy)).sort((a, b) => offBy(a) - offBy(b))[0]?.deploy;
}

/** The quoted and camel-case words of a service's errors, which are likely to be names in its code. */
async function wordsInErrors(tools: ToolClient, service: string, sinceSeconds: number): Promise<string[]> {
  const logs = await use(tools, getLogs, { service, level: 'error', group: true, sinceSeconds, limit: 5 });
  const messages = logs && 'patterns' in logs ? logs.patterns.map(({ example }) => example.message) : [];
  return messages.join('\n').match(/(?<=')\w{3,}(?=')|\b[a-z]+[A-Z]\w+/g) ?? [];
}

function addedLines({ diff = '' }: CommitWithDiff): string[] {
  return diff.split('\n').flatMap((line) => (/^\+(?!\+)/.test(line) ? line.slice(1) : []));
}

/** The key that a commit sets, unless it changes code. */
function keyOf(commit: CommitWithDiff): string | undefined {
  return commit.files.some((path) => path.endsWith('.js')) ? undefined : addedLines(commit)[0]?.split(':')[0];
}

function weightOf(commit: CommitWithDiff, own: readonly AlertView[], words: readonly string[]): number {
  const key = keyOf(commit);
  const [, rules] = RULES_OF_KEYS.find(([keys]) => keys.test(key ?? '')) ?? [];
  if (rules) return own.some(({ rule }) => rules.test(rule)) ? SIGNS.settingFitsAlert : 0;
  const added = addedLines(commit).join('\n');
  const inLogs = key === undefined && words.some((word) => added.includes(word));
  // Code behind a flag that is still off has done nothing yet.
  const idle = key === undefined && /^features\.\w+: false$/m.test(added);
  return ((own.length > 0 ? SIGNS.ownAlerts : SIGNS.wrongAnswers) + (inLogs ? SIGNS.wordInLogs : 0)) / (idle ? 2 : 1);
}

/** The commit itself or, if it switches a flag on, the one that added the flag. */
async function originOf(tools: ToolClient, service: string, commit: CommitWithDiff): Promise<string> {
  const key = keyOf(commit);
  if (!key?.startsWith('features.')) return commit.change;
  const history = await use(tools, listChanges, { service, path: 'config.yaml', diffs: true, limit: 60 });
  const adding = history?.deploys
    .flatMap(({ commits }) => commits)
    .find((each) => keyOf(each) === undefined && addedLines(each).includes(`${key}: false`));
  return (adding ?? commit).change;
}
