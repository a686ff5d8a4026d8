import { resolve } from 'node:path';
import { IANAZone } from 'luxon';
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { choice, text, typed } from '../../config/fields.ts';
import { checkedFlags } from '../../config/problems.ts';
import { profileText } from '../../config/profile-file.ts';
import { forTerminal } from '../../reports/document.ts';
import { percent } from '../../reports/text.ts';
import { type Calibration, calibrate as fit } from '../../schedules/calibration/calibrate.ts';
import type { GoodnessOfFit } from '../../schedules/calibration/fit.ts';
import { note, printJson } from '../exit.ts';
import { type History, readHistory } from '../history/history.ts';
import { writeOutput } from '../output.ts';

const MAX_NAMED = 8;

const column = text("a column's name", 200);
const flagsSchema = z
  .strictObject({
    out: text('a file', 4096),
    start: column,
    end: column,
    cause: column,
    id: z.array(column),
    dateorder: choice(['dmy', 'mdy']),
    timezone: typed('a time zone', (name, complain) =>
      IANAZone.isValidZone(name) ? name : complain('is not a time zone; write one such as Europe/Berlin or UTC'),
    ),
    json: z.boolean(),
  })
  .partial();

export function calibrate(path: string, flags: unknown): void {
  const { out, json, dateorder, timezone, ...columns } = checkedFlags(flagsSchema, flags);
  if (out !== undefined && resolve(out) === resolve(path))
    throw new InputError('--out names the history itself; name another file');
  const { rows, merged, notes, warnings } = readHistory(path, { columns, dateOrder: dateorder, timeZone: timezone });
  const calibration = fit(path, rows, merged ? mergingOf(merged) : undefined);
  calibration.notes.unshift(...notes);
  if (out !== undefined) writeOutput(out, profileText(calibration));
  if (json) printJson({ ...calibration, merged, warnings });
  else process.stdout.write(summaryOf(calibration, { merged, warnings }));
  note(
    out === undefined ? 'Add --out profile.yaml to keep the profile.' : `Use it with: marathon run --profile ${out}`,
  );
}

function some(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return (
    names
      .slice(0, MAX_NAMED)
      .map((name) => name.slice(0, 40))
      .join(', ') + more || 'none'
  );
}

function mergingOf({ by, rows, incidents }: NonNullable<History['merged']>): string {
  return `${rows} rows were merged into ${plural(incidents, 'incident')} by ${by.map((name) => `"${name}"`).join(' with ')}`;
}

function summaryOf(
  { used, dropped, droppedRows, durations, gaps, changes, concurrency, notes }: Calibration,
  { merged, warnings }: Pick<History, 'merged' | 'warnings'>,
): string {
  const how = ({ verdict, distance, chance }: GoodnessOfFit): string =>
    `${verdict} (distance ${distance}; chance explains ${chance})`;
  const together = gaps.simultaneous > 0 ? `, without ${plural(gaps.simultaneous, 'gap')} of zero` : '';
  const rows = [
    [
      'durations',
      `log-normal, mu ${durations.mu.toFixed(2)} and sigma ${durations.sigma.toFixed(2)} in ln(minutes); median ${durations.median} min`,
    ],
    ['  the fit is', how(durations)],
    ['gaps', `mean ${Number(gaps.meanHours.toPrecision(4))} h; Weibull shape ${gaps.shape.toFixed(2)}${together}`],
    ['  the fit is', how(gaps)],
    ['open at once', `${concurrency} on average`],
    [
      'changes',
      changes ? `${percent(changes.share)} of the ${changes.known} with a cause` : 'unknown, since no cause is given',
    ],
    ...(changes
      ? [
          ['  counted', some(changes.counted)],
          ['  not counted', some(changes.others)],
        ]
      : []),
    ...Object.entries(droppedRows).map(([reason, places]) => [
      `dropped ${places.length}`,
      `${reason}: ${some(places)}`,
    ]),
  ];
  return forTerminal([
    { kind: 'paragraph', text: `${plural(used, 'incident')} used, ${dropped} dropped` },
    ...(merged
      ? [{ kind: 'paragraph' as const, text: `${mergingOf(merged)}. If each row is an incident, add --id none.` }]
      : []),
    ...warnings.map((each) => ({ kind: 'warning' as const, text: each })),
    { kind: 'table', leftColumns: 2, rows },
    ...notes.map((each) => ({ kind: 'paragraph' as const, text: each })),
  ]);
}
