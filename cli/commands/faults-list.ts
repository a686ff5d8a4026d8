import { z } from 'zod';
import { FAMILIES } from '../../bundles/evidence.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { plural } from '../../common/plural.ts';
import { sourceFields } from '../../config/fault-source.ts';
import { choice } from '../../config/fields.ts';
import { checkedFlags } from '../../config/problems.ts';
import { DIFFICULTIES, SPLITS } from '../../faults/traits.ts';
import { table } from '../../reports/text.ts';
import { printJson } from '../exit.ts';
import { viewsOf } from '../fault-views.ts';

const flagsSchema = z.object({
  ...sourceFields,
  family: choice(FAMILIES).optional(),
  difficulty: choice(DIFFICULTIES).optional(),
  split: choice(SPLITS).optional(),
  json: z.boolean().optional(),
});

export function faultsList(flags: unknown): void {
  const options = checkedFlags(flagsSchema, flags);
  const faults = viewsOf(options).filter((fault) =>
    (['family', 'difficulty', 'split'] as const).every((field) => (options[field] ?? fault[field]) === fault[field]),
  );
  if (options.json) return printJson(faults);

  const rows = faults.map((fault) => [
    fault.id,
    fault.app,
    fault.family,
    fault.difficulty,
    fault.split,
    [...fault.traits, fault.touchesNodes ? 'needs --allow-node-faults' : []].flat().join(', '),
    `${fault.onsetSeconds} s`,
    `${fault.firstAlertSeconds} s`,
    String(fault.footprint.length),
  ]);
  const heading = ['fault', 'app', 'family', 'difficulty', 'split', 'traits', 'onset', 'first alert', 'footprint'];
  const counts = [...groupBy(faults, (fault) => fault.family)].map(
    ([name, group]) =>
      `${plural(group.length, `${name} fault`)} of ${plural(unique(group.map(({ mechanism }) => mechanism)).length, 'mechanism')}`,
  );
  process.stdout.write(`${table([heading, ...rows], 6).join('\n')}\n\n${counts.join(', ') || 'no faults'}\n`);
}
