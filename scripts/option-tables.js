/** Writes the manual's tables of options from config/options.ts. Each follows a line such as `<!-- options: run -->`. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GROUPS } from '../dist/config/option.js';
import { optionsFor } from '../dist/config/option-table.js';
import { defaultTextOf, meaningOf } from '../dist/config/option-text.js';
import { spelled } from '../dist/config/problems.js';

const DOCS = fileURLToPath(new URL('../docs', import.meta.url));
const TABLE = /^<!-- options: (\w+) -->\n\n(?:\|.*\n)*/gm;

/** A group's options and, in the group that is named for a command, those that differ for that command. */
function tableOf(group) {
  const { command } = GROUPS[group];
  const options = optionsFor(command);
  const shown = [
    ...options.filter((option) => option.group === group),
    ...options.filter((option) => option.group !== group && option.variants?.[group]),
  ];
  const rows = shown.map((option) => [
    option.fileOnly ? `\`${spelled(option.name)}\`, in a file` : `\`--${spelled(option.name)}\``,
    defaultTextOf(option),
    meaningOf(option),
  ]);
  return markdownTable(['option', 'default', 'meaning'], rows);
}

/** With its columns padded, as the formatter wants them. */
export function markdownTable(head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |\n`)
    .join('');
}

/** Each page of the manual as it is and as it should be, and the groups that it lists. */
export function pages() {
  return readdirSync(DOCS)
    .filter((name) => name.endsWith('.md'))
    .map((name) => {
      const path = join(DOCS, name);
      const text = readFileSync(path, 'utf8');
      const wanted = text.replace(TABLE, (_, group) => `<!-- options: ${group} -->\n\n${tableOf(group)}`);
      return { path, text, wanted, groups: [...text.matchAll(TABLE)].map(([, group]) => group) };
    });
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const { path, text, wanted } of pages()) if (text !== wanted) writeFileSync(path, wanted);
