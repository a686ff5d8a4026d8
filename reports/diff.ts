import { plural } from '../common/plural.ts';
import type { Diff, FaultDiff, FaultOutcome, Tally } from '../scoring/compare/diff.ts';
import { STAGE_NOUNS, STAGES } from '../scoring/funnel.ts';
import { faultTitle } from './rerun.ts';
import { printable, table } from './text.ts';

const HEADINGS = { lost: 'Lost', worse: 'Lost sooner', won: 'Won', better: 'Lost later' } as const;

/** The totals, each fault whose outcome changed, and the tallies. Mechanisms with no change are only in the JSON. */
export function diffText({ seeds, total, byStage, byMechanism, byTrait, faults, warnings }: Diff): string {
  const { won, lost, old, new: now } = total;
  const parts = [
    [
      `${won} won and ${lost} lost, of ${plural(total.faults, 'fault')} on ${plural(seeds.length, 'shared seed')}. ` +
        `All three stages: ${old} before, ${now} after.`,
    ],
    ...Object.entries(HEADINGS).map(([change, heading]) => {
      const changed = faults.filter((fault) => fault.change === change);
      return changed.length > 0 ? [heading, ...changed.flatMap(faultLines)] : [];
    }),
    tallyLines('stage', byStage),
    tallyLines(
      'mechanism',
      byMechanism.filter((tally) => tally.won + tally.lost > 0),
    ),
    tallyLines('trait', byTrait),
    warnings.map((warning) => printable(`Warning: ${warning}`)),
  ];
  return `${parts.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

/** What went worse comes with its reason, and with the command that tells its story. */
function faultLines(fault: FaultDiff): string[] {
  const { app, seed, id, old, new: now } = fault;
  const why = now.stages < old.stages ? [`    ${now.reason}`, `    marathon replay ${now.bundle} --fault ${id}`] : [];
  return [`  ${app} seed ${seed} ${faultTitle(fault)}: ${sideText(old)} -> ${sideText(now)}`, ...why].map(printable);
}

function sideText({ stages, runs, wins }: FaultOutcome): string {
  const missed = STAGES[stages];
  return `${missed ? `lost at ${STAGE_NOUNS[missed]}` : 'won'}${runs > 1 ? ` (${wins} of ${runs} runs won)` : ''}`;
}

function tallyLines(by: string, tallies: readonly Tally[]): string[] {
  const rows = tallies.map(({ name, faults, old, new: now, won, lost }) =>
    [name, faults, old, now, won, lost].map(String),
  );
  return rows.length > 0 ? table([[`by ${by}`, 'faults', 'before', 'after', 'won', 'lost'], ...rows]) : [];
}
