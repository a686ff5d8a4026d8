import type { Commit, History } from '../../changes/history.ts';
import { invalid } from '../policy.ts';

export function knownCommit(history: History, id: string): Commit {
  const commit = history.commit(id.trim().toLowerCase());
  if (commit) return commit;
  const deploy = history.deploys.find((each) => each.id === id);
  if (deploy)
    throw invalid(`${id} is a deploy; name one of its commits: ${deploy.commits.map((each) => each.id).join(', ')}`);
  throw invalid(`there is no commit ${JSON.stringify(id)}; list_changes gives their ids`);
}
