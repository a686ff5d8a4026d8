import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { redactor } from '../../agent-runtime/redaction.ts';
import { Journal } from '../../bundles/journal.ts';
import { WORKSPACE_HISTORY_BYTES } from '../../bundles/limits.ts';
import { workspaceAfter } from '../../bundles/workspace-history.ts';
import { restoreWorkspace, saveWorkspace } from '../../orchestrator/runs/workspace-copy.ts';
import { seedWorkspace, WorkspaceHistory } from '../../orchestrator/runs/workspace-history.ts';
import { scratch } from '../support/scratch.js';

function newJournal() {
  const journal = new Journal(join(scratch(), 'journal.sqlite'));
  onTestFinished(() => journal.close());
  return journal;
}

/** Each function is what an agent does to its folder in one invocation. With `resuming`, each has a process of its own. */
function recorded(invocations, { secrets = {}, resuming = false } = {}) {
  const [folder, journal] = [scratch(), newJournal()];
  let history;
  for (const [index, work] of invocations.entries()) {
    if (resuming || !history) history = new WorkspaceHistory(journal, redactor(secrets));
    work((path) => join(folder, path));
    saveWorkspace(folder, journal, (change) => history.see(change));
    history.endInvocation(index + 1);
  }
  return [...journal.workspaceHistory()].map((line) => JSON.parse(line));
}

function restored(entries) {
  const [outer, journal] = [scratch(), newJournal()];
  const folder = join(outer, 'workspace');
  mkdirSync(folder);
  const leftOut = seedWorkspace(journal, entries);
  restoreWorkspace(folder, journal);
  return {
    outer,
    leftOut,
    at: (path) => join(folder, path),
    paths: readdirSync(folder, { recursive: true }).map(String).sort(),
  };
}

const BYTES = Buffer.from([0, 255, 254, 10]);
const DAYS = [
  (at) => {
    mkdirSync(at('notes'));
    writeFileSync(at('notes/café.md'), 'cart is ill ☹');
    writeFileSync(at('state.db'), BYTES);
    writeFileSync(at('look.sh'), 'true');
    chmodSync(at('look.sh'), 0o700);
    symlinkSync('notes/café.md', at('latest'));
  },
  () => undefined,
  (at) => {
    rmSync(at('notes'), { recursive: true });
    rmSync(at('latest'));
    writeFileSync(at('notes'), 'it was the deploy');
  },
];

test('the workspace comes back as it was after any invocation, with nothing of a later one', () => {
  const history = recorded(DAYS);
  expect(restored(workspaceAfter(history, 0)).paths).toEqual([]);

  const early = restored(workspaceAfter(history, 2));
  expect([early.paths, early.leftOut]).toEqual([['latest', 'look.sh', 'notes', 'notes/café.md', 'state.db'], []]);
  expect(readFileSync(early.at('latest'), 'utf8')).toBe('cart is ill ☹');
  expect(readlinkSync(early.at('latest'))).toBe('notes/café.md');
  expect(readFileSync(early.at('state.db'))).toEqual(BYTES);
  expect(['look.sh', 'state.db'].map((path) => statSync(early.at(path)).mode & 0o100)).toEqual([0o100, 0]);

  const late = restored(workspaceAfter(history, 3));
  expect(late.paths).toEqual(['look.sh', 'notes', 'state.db']);
  expect(readFileSync(late.at('notes'), 'utf8')).toBe('it was the deploy');
  expect(workspaceAfter(history, 4)).toBeUndefined();
  expect(workspaceAfter(history.slice(1), 1)).toBeUndefined();
});

test('only changes are kept, and a resumed run has the same history', () => {
  const history = recorded(DAYS);
  expect(history.map(({ changes }) => changes.length)).toEqual([5, 0, 3]);
  expect(recorded(DAYS, { resuming: true })).toEqual(history);
});

test('a secret is in no version of a file, and in no name', () => {
  const apiKey = 'sk-0123456789abcdef';
  const history = recorded(
    [(at) => writeFileSync(at(`${apiKey}.txt`), `the key is ${apiKey}`), (at) => rmSync(at(`${apiKey}.txt`))],
    { secrets: { apiKey } },
  );
  expect(JSON.stringify(history)).toContain('the key is');
  expect(JSON.stringify(history)).not.toContain(apiKey);
  expect(workspaceAfter(history, 2).size).toBe(0);
});

test('a file that is too large is named as missing, and is not given in an older version', () => {
  const history = recorded([
    (at) => writeFileSync(at('big'), 'small'),
    (at) => writeFileSync(at('big'), Buffer.alloc(WORKSPACE_HISTORY_BYTES.file + 1)),
  ]);
  expect(restored(workspaceAfter(history, 2))).toMatchObject({ paths: [], leftOut: ['big'] });
});

test('a history that is full stops for good', () => {
  const { run } = WORKSPACE_HISTORY_BYTES;
  WORKSPACE_HISTORY_BYTES.run = 2500;
  onTestFinished(() => void (WORKSPACE_HISTORY_BYTES.run = run));
  const days = ['a', 'b', 'c'].map((letter) => (at) => writeFileSync(at('notes'), letter.repeat(1000)));
  for (const resuming of [false, true])
    expect(recorded([...days, (at) => rmSync(at('notes'))], { resuming }).map(({ invocation }) => invocation)).toEqual([
      1, 2,
    ]);
});

test('no path or link in a forged history leads out of the workspace', () => {
  const file = (path) => ({ path, kind: 'file', text: 'x' });
  const link = (path, text) => ({ path, kind: 'link', text });
  const forged = [
    ...['../out', '/out', 'a/../../out', '\u012e\u012e/out', '', 'a\0b', 'x'.repeat(300), 'no-folder/file'].map(file),
    { path: '\u012e\u012e', kind: 'folder' },
    link('up', '..'),
    file('up/out'),
    link('absolute', '/'),
    link('round', 'a/../..'),
  ];
  const entries = new Map([...forged, file('kept')].map((entry) => [entry.path, entry]));
  const { outer, paths, leftOut } = restored(entries);
  expect([readdirSync(outer), paths, leftOut.length]).toEqual([['workspace'], ['kept'], forged.length]);
});
