import { existsSync } from 'node:fs';
import { z } from 'zod';
import { adjudicationPathOf } from '../bundles/beside.ts';
import type { Bundle } from '../bundles/read.ts';
import { InputError, messageOf } from '../common/errors.ts';
import type { Adjudication, ReviewedResult } from '../scoring/adjudication.ts';
import { STAGE_NOUNS, STAGES } from '../scoring/funnel.ts';
import { type BundleResult, scoreBundle } from '../scoring/score.ts';
import { text, typed, yesOrNo } from './fields.ts';
import { checked, fieldsAt, fileNamer } from './problems.ts';
import { readYamlFile } from './yaml-file.ts';

const stage = typed(
  `one of ${STAGES.join(', ')}`,
  (value, complain) =>
    STAGES.find((each) =>
      [each, STAGE_NOUNS[each]].some((name) => name === value.toLowerCase().replace('lis', 'liz')),
    ) ?? complain(`is not one of ${STAGES.join(', ')}`),
);

const entrySchema = z.strictObject(
  {
    fault: text("a fault's id, such as F12", 20),
    stage,
    verdict: yesOrNo,
    reason: text('why', 4000),
    reviewer: text('a name', 200).optional(),
  },
  {
    error: ({ code }) =>
      code === 'invalid_type' ? 'must have the fields fault, stage, verdict and reason' : undefined,
  },
);

export const fileSchema = z.strictObject(
  {
    evidence: text("the start of the run's evidence hash", 64).optional(),
    verdicts: z.array(entrySchema, { error: 'must be a list, in which each entry starts with "- fault:"' }),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have a field verdicts, with a list' : undefined) },
);

export function adjudicationFileOf(bundle: string): string | undefined {
  const path = adjudicationPathOf(bundle);
  return [path, path.replace(/yaml$/, 'yml')].find((each) => existsSync(each));
}

/** The reviewers' verdicts in the file beside a bundle, if there is one. */
export function readAdjudications({ bundle, faults, evidenceSha256 }: BundleResult): Adjudication[] | undefined {
  const path = adjudicationFileOf(bundle);
  if (!path) return undefined;
  const file = readYamlFile(path);
  const nameOf = fileNamer(file);
  const { evidence = '', verdicts } = checked(fileSchema, file.value, nameOf, (at) => fieldsAt(fileSchema, at));
  if (!evidenceSha256.startsWith(evidence.toLowerCase()))
    throw new InputError(`${nameOf(['evidence'])} is of another run; this one's is ${evidenceSha256}`);
  return verdicts.map(({ fault: id, reviewer = null, ...entry }, index) => {
    const fault = faults.find((each) => each.id === id.toUpperCase());
    if (!fault)
      throw new InputError(`${nameOf(['verdicts', index, 'fault'])} "${id}" is not a fault that this run scores`);
    return { fault: fault.id, ...entry, strictVerdict: fault[entry.stage], reviewer };
  });
}

/** Scores a bundle, and adds its reviewers' verdicts. A mistake in their file goes to `report`, or else into the result's notes. */
export function scoreWithReviews(bundle: Bundle, report?: (error: unknown) => void): ReviewedResult {
  const result = scoreBundle(bundle);
  try {
    const adjudications = readAdjudications(result);
    return adjudications ? { ...result, adjudications } : result;
  } catch (error) {
    if (report) report(error);
    else result.notes.push(messageOf(error));
    return result;
  }
}
