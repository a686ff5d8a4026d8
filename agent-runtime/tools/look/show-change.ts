import { z } from 'zod';
import { knownCommit } from '../repository.ts';
import { name, tool } from '../tool.ts';
import { commitView } from './views.ts';

export const showChange = tool({
  name: 'show_change',
  kind: 'look',
  description: 'One commit, with its diff.',
  schema: z.strictObject({ change: name.describe("The commit's id") }),
  run({ pipeline: { history } }, { change }) {
    const commit = knownCommit(history, change);
    return { ...commitView(history, commit), service: commit.service, diff: commit.diff };
  },
});
