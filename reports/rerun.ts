import { lostAt, STAGE_NOUNS, STAGES } from '../scoring/funnel.ts';
import type { Stages } from '../scoring/rerun.ts';
import type { BundleResult, FaultResult } from '../scoring/score.ts';
import { printable, table } from './text.ts';

/** With more faults than this, a rerun's summary has a line for each, and no reasons. */
const MAX_FAULTS_EXPLAINED = 5;

export function outcomeText(stages: Stages | null): string {
  const lost = stages && lostAt(stages);
  return stages ? (lost ? `lost at ${STAGE_NOUNS[lost]}` : 'won') : 'left out';
}

export function faultTitle({ id, mechanism, target }: Pick<FaultResult, 'id' | 'mechanism' | 'target'>): string {
  return `${id} ${mechanism} on ${target}`;
}

/** The parent's verdicts beside the rerun's, as paragraphs. There are none for a whole run. */
export function rerunBlocks({ rerun, faults }: BundleResult): string[][] {
  const rows = (rerun?.faults ?? []).map(({ id, before, after }) => {
    const fault = faults.find((each) => each.id === id);
    return { fault, before, after, title: fault ? faultTitle(fault) : id };
  });
  if (rows.length > MAX_FAULTS_EXPLAINED) {
    const outcomes = rows.map(({ title, before, after }) => [title, outcomeText(before), outcomeText(after)]);
    return [table([['', 'before', 'after'], ...outcomes], 3)];
  }
  const said = (verdict: boolean | undefined): string => (verdict === undefined ? '-' : verdict ? 'yes' : 'no');
  return rows.map(({ fault, before, after, title }) => {
    const stages = STAGES.map((stage) => [
      '',
      stage,
      said(before?.[stage]),
      said(after?.[stage]),
      fault?.reasons[stage].reason ?? '',
    ]);
    return [
      printable(`${title}: ${outcomeText(after)} (before: ${outcomeText(before)})`),
      ...table([['', '', 'before', 'after', ''], ...stages], 5),
    ];
  });
}
