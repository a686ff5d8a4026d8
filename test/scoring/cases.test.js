import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evidenceEventSchema } from '../../bundles/evidence.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { evidenceOf } from '../support/history.js';

const { cases } = JSON.parse(readFileSync(new URL('cases.json', import.meta.url), 'utf8'));

test.each(cases.map((each) => [each.name, each]))('%s', (_name, history) => {
  const events = evidenceOf(history).map((event) => evidenceEventSchema.parse(event));
  const result = scoreEvidence(events);
  const stages = result.faults.map((fault) => [
    fault.id,
    { a: +fault.correlated, b: +fault.localized, c: +fault.repaired },
  ]);
  expect({ faults: Object.fromEntries(stages), score: result.score }).toEqual(history.expected);

  for (const { reason, events: cited } of result.faults.flatMap(({ reasons }) => Object.values(reasons))) {
    expect(reason).not.toBe('');
    expect(cited.map((seq) => events[seq].type)).toContain('fault.injected');
  }
});
