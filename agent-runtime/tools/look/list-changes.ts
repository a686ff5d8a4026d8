import { z } from 'zod';
import { toSeconds } from '../../../common/duration.ts';
import { knownService } from '../../policy.ts';
import { limit, matches, name, newest, sinceSeconds, tool } from '../tool.ts';
import { commitView } from './views.ts';

export const listChanges = tool({
  name: 'list_changes',
  kind: 'look',
  description: 'Deploys, newest first, each with its commits in the order in which they were made.',
  schema: z.strictObject({ service: name.optional(), sinceSeconds, limit: limit(15, 60) }),
  run({ app, pipeline: { history } }, { service, sinceSeconds, limit }) {
    if (service !== undefined) knownService(app, service);
    const { items, omitted } = newest(
      history.deploys.filter((deploy) => matches(service, deploy.service) && deploy.atMs >= sinceSeconds * 1000),
      limit,
    );
    const deploys = items.map((deploy) => ({
      deploy: deploy.id,
      service: deploy.service,
      atSeconds: toSeconds(deploy.atMs),
      commits: deploy.commits.map((commit) => commitView(history, commit)),
    }));
    return { deploys, omitted };
  },
});
