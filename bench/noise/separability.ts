import { type EventOf, type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { groupBy } from '../../common/collections.ts';
import { InputError } from '../../common/errors.ts';
import { mean } from '../../scoring/statistics.ts';
import { type Example, heldOutAucs } from '../classifier.ts';

/** The value is binned coarsely and finely, in steps of these shares of a doubling. */
const BIN_WIDTHS = [1, 0.25];

export interface Separability {
  app: string;
  runs: number;
  alerts: number;
  noiseShare: number;
  /** Of a classifier that was trained on the other applications. */
  auc: number;
}

function exampleOf({ rule, value, noise }: EventOf<'alert.fired'>): Example {
  const bins = BIN_WIDTHS.map((width) => `${rule} ${width} ${Math.floor(Math.log2(value) / width)}`);
  return { features: ['any', rule, ...bins], label: noise };
}

/** For each application among the runs, how well an alert's rule and value tell whether it is noise. */
export function separabilityOf(runs: readonly (readonly EvidenceEvent[])[]): Separability[] {
  const byApp = [...groupBy(runs, (events) => eventsOf(events, 'run.started')[0]?.app ?? '')].map(([app, own]) => ({
    app,
    runs: own.length,
    examples: own.flatMap((events) => eventsOf(events, 'alert.fired').map(exampleOf)),
  }));
  if (byApp.length < 2)
    throw new InputError('the classifier is trained on other applications, so it needs runs of at least two');
  for (const { app, examples } of byApp)
    if (new Set(examples.map(({ label }) => label)).size < 2)
      throw new InputError(`the runs of ${app} need both noise and other alerts`);
  const aucs = heldOutAucs(byApp.map(({ examples }) => examples));
  return byApp.map(({ app, runs, examples }, index) => ({
    app,
    runs,
    alerts: examples.length,
    noiseShare: mean(examples.map(({ label }) => Number(label))),
    auc: aucs[index] ?? Number.NaN,
  }));
}
