import { type Row, type ToolReference, toolReferences } from '../../agent-runtime/clients/reference.ts';
import { summaryOf } from '../../agent-runtime/clients/signatures.ts';
import { wrapped } from '../../agent-runtime/clients/source-text.ts';
import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { table } from '../../reports/text.ts';
import { printJson, printLines } from '../exit.ts';

/** Lists the tools, or describes one. With `json`, it gives JSON Schemas. */
export function tools(name: string | undefined, { json }: { json?: boolean }): void {
  const all = toolReferences();
  if (name === undefined) return json ? printJson(all.map(dataOf)) : printLines(listOf(all));
  const tool = all.find((each) => each.name === name.trim().toLowerCase().replaceAll('-', '_'));
  const names = all.map((each) => each.name);
  if (!tool) throw new InputError(`there is no tool "${name}"; ${suggest(name, names)}`);
  if (json) return printJson(dataOf(tool));
  printLines([
    `${tool.name} (${tool.kind})`,
    '',
    ...summaryOf(tool)
      .split('\n')
      .flatMap((line) => wrapped(line, '')),
    ...section('Arguments (? marks an optional field)', tool.arguments),
    ...section('Result, in a reply such as {"ok": true, "result": …, "secondsLeft": 96}', tool.result),
  ]);
}

function dataOf({ name, kind, description, only, schemas }: ToolReference): object {
  return { name, kind, description, only: only ?? null, ...schemas() };
}

function listOf(all: readonly ToolReference[]): string[] {
  const rows = all.map(({ name, kind, description, only }) => [
    name,
    kind,
    summaryOf({ description: description.replace(/(?<=\.) .*/s, ''), only }),
  ]);
  return [...table(rows, 3), '', "marathon tools NAME gives a tool's arguments and result."];
}

/** A long list of values would push every meaning out of sight, so it goes with the meaning. */
function section(title: string, rows: readonly Row[]): string[] {
  const narrow = rows.map(([field, type, meaning]) =>
    type.length > 40 ? [field, 'string', `One of ${type}. ${meaning}`] : [field, type, meaning],
  );
  return ['', `${title}:`, ...(rows.length > 0 ? table(narrow, 3) : ['none']).map((line) => `  ${line}`)];
}
