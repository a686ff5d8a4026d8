import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveRun } from '../../config/run-options.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { scratch } from '../support/scratch.js';

function specWith(line) {
  const schedule = join(scratch(), 'faults.yaml');
  writeFileSync(schedule, `${line}\nfaults: [{ fault: wedged-pod/cart, at: 1m }]`);
  return resolveRun(undefined, { schedule }).spec;
}

test('a schedule file can turn the noise off, and that changes nothing else', () => {
  const [usual, quiet] = [specWith(''), specWith('noise: false')];
  expect(usual.schedule.noise).not.toEqual([]);
  expect(quiet.schedule).toEqual({ ...usual.schedule, noise: [] });
  expect(specOf(quiet.config).schedule).toEqual(quiet.schedule);
  expect(specWith('noise: true').config).toEqual(usual.config);
  expect(() => specWith('noise: some')).toThrow('faults.yaml:1: noise "some" is not true or false');
});
