import { groupBy, round, sum } from '../../common/collections.ts';
import { HOUR, MINUTE } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { mean, share } from '../../scoring/statistics.ts';
import { fitLogNormal, fitWeibull, type GoodnessOfFit, type LogNormalFit } from './fit.ts';

const FEWEST = 10;
const FEW = 30;
const CHANGE =
  /deploy|releas|roll.?(out|back)|config|change|migrat|upgrad|update|\bcode\b|\bbug|regress|binary|\bpush|\bflag|patch/i;
const NO_CAUSE = /^(|-+|\?+|n\/?a|none|null|unknown|undetermined|tbd)$/i;

/** One incident of a history. `place` says where its first row stands in the file. */
export type Row = { place: string } & (
  | { startMs: number; endMs: number; cause?: string | undefined }
  | { dropped: string }
);

export interface Calibration {
  used: number;
  dropped: number;
  /** The places of the dropped rows, by reason. */
  droppedRows: Record<string, string[]>;
  /** In ln(minutes), but for the median, which is the sample's in minutes. */
  durations: LogNormalFit;
  /** Between starts. The shape is Weibull's, and leaves out the gaps between incidents that began together. */
  gaps: GoodnessOfFit & { meanHours: number; shape: number; simultaneous: number };
  /** Null where no cause is given. */
  changes: { share: number; known: number; counted: string[]; others: string[] } | null;
  /** How many incidents were open at a time, on average. */
  concurrency: number;
  notes: string[];
}

/** False for the ways to say that the cause is not known. */
export function isCause(text: string | undefined): text is string {
  return text !== undefined && !NO_CAUSE.test(text);
}

/** `merging` says how the file's rows became these incidents, for the error when they are too few. */
export function calibrate(source: string, rows: readonly Row[], merging?: string): Calibration {
  const judged = rows.map((row): Row => {
    if ('dropped' in row || row.endMs > row.startMs) return row;
    return { place: row.place, dropped: 'it ends before or when it starts' };
  });
  const used = judged.flatMap((row) => ('dropped' in row ? [] : row)).sort((a, b) => a.startMs - b.startMs);
  const dropped = groupBy(
    judged.flatMap((row) => ('dropped' in row ? row : [])),
    (row) => row.dropped,
  );
  const gaps = used.slice(1).map(({ startMs }, index) => (startMs - (used[index]?.startMs ?? 0)) / HOUR);
  const apart = gaps.filter((gap) => gap > 0);
  if (apart.length + 1 < FEWEST) {
    const why = [...dropped].map(([reason, { length }]) => `; ${length} dropped because ${reason}`).join('');
    const count =
      used.length < FEWEST
        ? `${plural(used.length, 'usable incident')}`
        : `${plural(apart.length + 1, 'different start time')}`;
    throw new InputError(
      `${source}: has too few rows to fit: ${count}, and it takes ${FEWEST}${merging ? `; ${merging}` : ''}${why}`,
    );
  }
  const minutes = used.map(({ startMs, endMs }) => (endMs - startMs) / MINUTE);
  const { scale: _scale, ...weibull } = fitWeibull(apart);
  return {
    used: used.length,
    dropped: rows.length - used.length,
    droppedRows: Object.fromEntries([...dropped].map(([reason, own]) => [reason, own.map(({ place }) => place)])),
    durations: fitLogNormal(minutes),
    gaps: { meanHours: Number(mean(gaps).toPrecision(5)), ...weibull, simultaneous: gaps.length - apart.length },
    changes: changesIn(used.map(({ cause }) => cause?.normalize('NFKC')).filter(isCause)),
    concurrency: round(sum(minutes) / 60 / sum(gaps), 4),
    notes:
      used.length < FEW ? [`${used.length} incidents are few, so the fits are rough. ${FEW} or more are better.`] : [],
  };
}

function changesIn(causes: readonly string[]): Calibration['changes'] {
  const commonest = (some: readonly string[]): string[] =>
    [...groupBy(some, (cause) => cause.toLowerCase())]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([cause]) => cause);
  const [counted, others] = [
    causes.filter((cause) => CHANGE.test(cause)),
    causes.filter((cause) => !CHANGE.test(cause)),
  ];
  if (causes.length === 0) return null;
  return {
    share: share(counted.length, causes.length),
    known: causes.length,
    counted: commonest(counted),
    others: commonest(others),
  };
}
