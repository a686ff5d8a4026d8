import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WORKSPACE_LIMITS, Workspace } from '../../agent-runtime/workspace.ts';
import { scratch } from '../support/scratch.js';

test.each(['../out', '/out', 'a/../../out', '..\\out', 'link/out', 'a\0b', '.'])('%j leads nowhere', (path) => {
  const outside = scratch();
  const workspace = new Workspace(join(outside, 'workspace'));
  symlinkSync(outside, join(workspace.folder, 'link'));
  expect(() => workspace.write(path, 'text', false)).toThrow(/inside the workspace|through a link/);
  expect(() => workspace.read(path)).toThrow(/inside the workspace|through a link/);
  expect(readdirSync(outside)).toEqual(['workspace']);
});

test('a write past the limit is refused, and the file stays as it was', () => {
  const workspace = new Workspace(scratch());
  workspace.write('notes', 'kept', false);
  expect(() => workspace.write('notes', 'x'.repeat(WORKSPACE_LIMITS.fileBytes), true)).toThrow('bytes at most');
  expect(workspace.read('notes').toString()).toBe('kept');
});
