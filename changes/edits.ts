import { parseDocument, stringify } from 'yaml';
import { boundedCache, unique } from '../common/collections.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';
import { mergeLines } from './merge.ts';

/** The repository's files by path. A tree is never changed; an edit makes a new one. */
export type Tree = Readonly<Record<string, string>>;

/** A change that finds its place by content, not by line number, so that edits compose in any order. */
export type Edit = { path: string } & (
  | { kind: 'text'; find: string; replace: string }
  /** Merges the difference between two versions of a file into whatever the file has become. */
  | { kind: 'merge'; from: string; to: string }
  /** Makes, replaces or (with no content) deletes a file. */
  | { kind: 'file'; content: string | undefined; expect?: { content: string | undefined } }
  /** Sets or (with no value) removes a key in a config file. */
  | { kind: 'setting'; key: string; value: SettingValue | undefined; expect?: { value: SettingValue | undefined } }
);

const valuesOfLines = boundedCache<SettingValue>(1000);

/** An edit's anchor is not in the file, or what it expected has changed. */
export class EditConflict extends Error {}

export interface Applied {
  tree: Tree;
  /** The edits that undo these, in the order in which to apply them. */
  inverse: Edit[];
}

export function applyEdits(tree: Tree, edits: readonly Edit[]): Applied {
  const files: Record<string, string> = { ...tree };
  const inverse = edits.map((edit) => {
    const { content, undo } = applyEdit(Object.hasOwn(files, edit.path) ? files[edit.path] : undefined, edit);
    if (content === undefined) delete files[edit.path];
    else files[edit.path] = content;
    return undo;
  });
  return { tree: files, inverse: inverse.reverse() };
}

export function applies(tree: Tree, edits: readonly Edit[]): boolean {
  try {
    applyEdits(tree, edits);
    return true;
  } catch (error) {
    if (error instanceof EditConflict) return false;
    throw error;
  }
}

function applyEdit(before: string | undefined, edit: Edit): { content: string | undefined; undo: Edit } {
  const { path } = edit;
  if (edit.kind === 'file') {
    if (edit.expect && edit.expect.content !== before) throw new EditConflict(`${path} has changed since`);
    return { content: edit.content, undo: { kind: 'file', path, content: before, expect: { content: edit.content } } };
  }
  if (before === undefined) throw new EditConflict(`${path} does not exist`);
  if (edit.kind === 'setting') {
    const { key, value, expect } = edit;
    const was = settingIn(before, key);
    if (expect && expect.value !== was && value !== was) throw new EditConflict(`${key} in ${path} has changed since`);
    return {
      content: withSetting(before, key, value),
      undo: { kind: 'setting', path, key, value: was, expect: { value } },
    };
  }
  if (edit.kind === 'merge') {
    const content = mergeLines(edit.from, before, edit.to);
    if (content === undefined) throw new EditConflict(`the same lines of ${path} have changed since`);
    return { content, undo: { kind: 'merge', path, from: content, to: before } };
  }
  const start = before.indexOf(edit.find);
  if (start === -1) throw new EditConflict(`${path} does not contain ${JSON.stringify(edit.find.slice(0, 200))}`);
  if (!isUnique(before, edit.find)) {
    throw new EditConflict(`${path} contains ${JSON.stringify(edit.find.slice(0, 200))} more than once`);
  }
  const content = before.slice(0, start) + edit.replace + before.slice(start + edit.find.length);
  return { content, undo: anchoredEdit(path, content, start, start + edit.replace.length, edit.find) };
}

/** The edit that replaces a range of a text, anchored on as many lines around it as make it unique. */
function anchoredEdit(path: string, text: string, start: number, end: number, replacement: string): Edit {
  if (text === '') return { kind: 'file', path, content: replacement, expect: { content: text } };
  let [from, to] = [start, end];
  while (!isUnique(text, text.slice(from, to))) {
    from = from < 2 ? 0 : text.lastIndexOf('\n', from - 2) + 1;
    if (isUnique(text, text.slice(from, to))) break;
    to = text.indexOf('\n', to) + 1 || text.length;
  }
  return {
    kind: 'text',
    path,
    find: text.slice(from, to),
    replace: text.slice(from, start) + replacement + text.slice(end, to),
  };
}

/** The edits from one tree to another. They also apply to a tree in which other lines have changed. */
export function editsBetween(before: Tree, after: Tree): Edit[] {
  return unique([...Object.keys(before), ...Object.keys(after)])
    .filter((path) => before[path] !== after[path])
    .sort()
    .map((path): Edit => {
      const [from, to] = [before[path], after[path]];
      return from === undefined || to === undefined ? editBetween(path, from, to) : { kind: 'merge', path, from, to };
    });
}

/** The narrowest edit from one version of a file to another. */
export function editBetween(path: string, before: string | undefined, after: string | undefined): Edit {
  if (before === undefined || after === undefined)
    return { kind: 'file', path, content: after, expect: { content: before } };
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  head = head === 0 ? 0 : before.lastIndexOf('\n', head - 1) + 1;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return anchoredEdit(path, before, head, before.length - tail, after.slice(head, after.length - tail));
}

function isUnique(text: string, part: string): boolean {
  return part !== '' && text.indexOf(part) === text.lastIndexOf(part);
}

function lineOf(text: string, key: string): number {
  return text.split('\n').findIndex((line) => line.startsWith(`${key}:`));
}

export function settingIn(text: string, key: string): SettingValue | undefined {
  const line = text.split('\n')[lineOf(text, key)];
  return line === undefined
    ? undefined
    : valuesOfLines(`${key}\n${line}`, () => parseDocument(line).get(key) as SettingValue);
}

function withSetting(text: string, key: string, value: SettingValue | undefined): string {
  const lines = text.trimEnd().split('\n');
  const index = lineOf(text, key);
  const scalar = stringify(value, { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true });
  const written = value === undefined ? [] : [`${key}: ${scalar.trimEnd()}`];
  lines.splice(index === -1 ? lines.length : index, 1, ...written);
  return `${lines.join('\n')}\n`;
}
