import { isUtf8 } from 'node:buffer';
import { z } from 'zod';

/**
 * What each invocation changed in the workspace, so that a rerun can start from any of them. Each character of a path
 * stands for one byte of the name, which carries any name through unchanged.
 */

const changeSchema = z.object({
  path: z.string(),
  /** A file is `left-out` if it was too large to keep, or could not be read. */
  kind: z.enum(['file', 'folder', 'link', 'left-out', 'removed']),
  /** A file's content or a link's target is in one of these two. */
  text: z.string().optional(),
  base64: z.string().optional(),
  executable: z.literal(true).optional(),
});
export type WorkspaceChange = z.infer<typeof changeSchema>;

/** A history has one of these for each invocation from the first, and may stop before the run does. */
export const workspaceStepSchema = z.object({ invocation: z.number().int(), changes: z.array(changeSchema) });
export type WorkspaceStep = z.infer<typeof workspaceStepSchema>;

export function encodedContent(content: Buffer): Pick<WorkspaceChange, 'text' | 'base64'> {
  return isUtf8(content) && !content.includes(0)
    ? { text: content.toString() }
    : { base64: content.toString('base64') };
}

export function decodedContent({ text = '', base64 }: WorkspaceChange): Buffer {
  return base64 === undefined ? Buffer.from(text) : Buffer.from(base64, 'base64');
}

/** What the workspace held after so many invocations, by path. Undefined if the history does not go that far. */
export function workspaceAfter(
  history: readonly WorkspaceStep[],
  invocations: number,
): Map<string, WorkspaceChange> | undefined {
  const steps = history.slice(0, invocations);
  if (steps.length < invocations || steps.some(({ invocation }, index) => invocation !== index + 1)) return undefined;
  const entries = new Map<string, WorkspaceChange>();
  for (const change of steps.flatMap(({ changes }) => changes)) {
    if (change.kind === 'removed') entries.delete(change.path);
    else entries.set(change.path, change);
  }
  return entries;
}
