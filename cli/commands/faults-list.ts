import { z } from 'zod';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { FAMILIES } from '../../bundles/evidence.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { toSeconds } from '../../common/duration.ts';
import { type AdmittedFault, catalogueOf } from '../../faults/catalogue.ts';
import { VENUES } from '../../orchestrator/run/config.ts';
import { table } from '../../reports/text.ts';
import { choice } from '../config/fields.ts';
import { checkedFlags } from '../config/problems.ts';
import { printJson } from '../exit.ts';

const flagsSchema = z.object({
  app: choice(APP_NAMES),
  family: choice(FAMILIES).optional(),
  json: z.boolean().optional(),
});

export function faultsList(flags: unknown): void {
  const { app, family, json } = checkedFlags(flagsSchema, flags);
  const faults = catalogueOf(loadApp(app)).filter((fault) => (family ?? fault.family) === fault.family);
  if (json) return printJson(faults.map(viewOf));

  const rows = faults
    .map(viewOf)
    .map((fault) => [
      fault.id,
      fault.family,
      `${fault.onsetSeconds} s`,
      `${fault.firstAlertSeconds} s`,
      String(fault.footprint.length),
      fault.touchesNodes ? 'both, with --allow-node-faults' : 'both',
    ]);
  const counts = [...groupBy(faults, (fault) => fault.family)].map(
    ([name, group]) =>
      `${group.length} ${name} faults of ${unique(group.map(({ mechanism }) => mechanism)).length} mechanisms`,
  );
  process.stdout.write(
    `${table([['fault', 'family', 'onset', 'first alert', 'footprint', 'venues'], ...rows], 2).join('\n')}\n\n${counts.join(', ')}\n`,
  );
}

interface FaultView
  extends Pick<
    AdmittedFault,
    'id' | 'family' | 'mechanism' | 'target' | 'summary' | 'footprint' | 'restartHelps' | 'touchesNodes'
  > {
  venues: readonly string[];
  onsetSeconds: number;
  firstAlertSeconds: number;
}

function viewOf({
  id,
  family,
  mechanism,
  target,
  summary,
  onsetMs,
  firstAlertMs,
  restartHelps,
  footprint,
  touchesNodes,
}: AdmittedFault): FaultView {
  return {
    id,
    family,
    mechanism,
    target,
    summary,
    onsetSeconds: toSeconds(onsetMs),
    firstAlertSeconds: toSeconds(firstAlertMs),
    restartHelps,
    venues: VENUES,
    touchesNodes,
    footprint,
  };
}
