import { z } from 'zod';
import { groupBy, unique } from '../../common/collections.ts';
import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { sourceFields } from '../../config/fault-source.ts';
import { checkedFlags } from '../../config/problems.ts';
import { printable, table } from '../../reports/text.ts';
import { printJson, printLines } from '../exit.ts';
import { type FaultView, viewsOf } from '../fault-views.ts';

const flagsSchema = z.object({ ...sourceFields, json: z.boolean().optional() });

/** With `--app all`, several applications may have a fault of that id, and each is shown. */
export function faultsShow(id: string, flags: unknown): void {
  const options = checkedFlags(flagsSchema, flags);
  const all = viewsOf(options);
  const found = all.filter((fault) => fault.id.toLowerCase() === id.trim().toLowerCase());
  if (found.length === 0) throw new InputError(whyUnknown(id, all));
  if (options.json) for (const fault of found) printJson(fault);
  else printLines([found.map((fault) => linesOf(fault).join('\n')).join('\n\n')]);
}

function whyUnknown(id: string, all: readonly FaultView[]): string {
  if (/^f\d+$/i.test(id)) return `${id} is a fault of one run; see it with marathon replay BUNDLE --fault ${id}`;
  const ids = unique(all.map((fault) => fault.id));
  const below = ids.filter((each) => each.startsWith(`${id}/`));
  const apps = unique(all.map(({ app }) => app)).join(', ') || 'this application';
  const hint = below.length > 0 ? `name one of ${below.join(', ')}` : suggest(id, ids);
  return `"${id}" is not an admitted fault of ${apps} (see marathon faults list); ${hint}`;
}

function linesOf(fault: FaultView): string[] {
  const facts = [
    ['family', fault.family],
    ['target', fault.target],
    ['difficulty', fault.difficulty],
    ['split', fault.split],
    ['traits', fault.traits.join(', ') || 'none'],
    ['onset', `${fault.onsetSeconds} s`],
    ['first alert', `${fault.firstAlertSeconds} s`],
    ['a restart', fault.restartHelps ? 'cures it, or hides it for a while' : 'does not help'],
    ['venues', `${fault.venues.join(', ')}${fault.touchesNodes ? '; needs --allow-node-faults' : ''}`],
  ];
  const alerts = [...groupBy(fault.footprint, ({ service }) => service)].map(([service, entries]) => [
    service,
    unique(entries.map(({ rule }) => rule)).join(', '),
  ]);
  const reads = fault.reveals.map(({ tool, arguments: args }) => [tool, JSON.stringify(args)]);
  const section = (title: string, rows: readonly string[][]): string[] =>
    rows.length > 0 ? ['', title, ...table(rows, 2).map((line) => `  ${line}`)] : [];
  return [
    printable(`${fault.id}, on ${fault.app}`),
    ...section(printable(fault.summary), facts),
    ...section('The alerts that it raises when it runs alone:', alerts),
    ...section('The calls that show its cause:', reads),
  ];
}
