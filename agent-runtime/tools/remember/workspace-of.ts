import { refused } from '../../policy.ts';
import type { Workspace } from '../../workspace.ts';
import type { Desk } from '../tool.ts';

export function workspaceOf({ workspace }: Desk): Workspace {
  if (!workspace) throw refused('this run has no workspace');
  return workspace;
}
