import type { Decision } from '../scoring/gate/decision.ts';
import type { MustPassResult } from '../scoring/gate/must-pass.ts';
import { escaped } from './html/markup.ts';
import { printable, table } from './text.ts';

/** Of the must-pass faults, it names only those that were not won. */
export function decisionLines({ answer, checks, mustPass = [], warnings }: Decision): string[] {
  const failures = mustPass
    .filter((result) => result.answer !== 'go')
    .flatMap((result) => [
      `${nameOf(result)}: ${result.reason}`,
      ...(result.answer === 'no-go' ? [`  marathon replay ${result.bundle} --fault ${result.id}`] : []),
    ]);
  const rows = checks.map((check) => ['', check.answer, check.name, check.reason]);
  return [
    answer,
    ...table(rows, 4),
    ...[...failures, ...warnings.map((warning) => `Warning: ${warning}`)].map(printable),
  ];
}

function nameOf({ app, seed, id, what }: MustPassResult): string {
  return `${app} seed ${seed} ${id}${what === null ? '' : ` ${what}`}`;
}

/** A no-go is a failure and an inconclusive check an error, so that neither shows as green. Each must-pass fault is a case too. */
export function decisionAsJunit({ checks: ofGate, mustPass = [], warnings }: Decision): string {
  const checks = [...ofGate, ...mustPass.map((result) => ({ ...result, name: nameOf(result) }))];
  const count = (answer: string): number => checks.filter((check) => check.answer === answer).length;
  const cases = checks.map(({ name, answer, reason }) => {
    const tag = answer === 'no-go' ? 'failure' : 'error';
    const body =
      answer === 'go'
        ? `<system-out>${escaped(reason)}</system-out>`
        : `<${tag} type="${answer}" message="${escaped(reason)}"/>`;
    return `    <testcase classname="marathon.gate" name="${escaped(name)}">${body}</testcase>`;
  });
  const totals = `tests="${checks.length}" failures="${count('no-go')}" errors="${count('inconclusive')}"`;
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="marathon gate" ${totals}>`,
  ];
  const output =
    warnings.length > 0
      ? [`    <system-out>${warnings.map((text) => escaped(`Warning: ${text}`)).join('\n')}</system-out>`]
      : [];
  return `${[...lines, ...cases, ...output, '  </testsuite>', '</testsuites>'].join('\n')}\n`;
}
