import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ALERT_RULES } from '../../venues/telemetry/rules/index.ts';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

test('app rules prints a rule file with every built-in alert rule', async () => {
  const { code, stdout } = await marathon(scratch(), ['app', 'rules']);
  const [{ rules }] = parse(stdout).groups;
  expect([code, rules.map(({ alert }) => alert)]).toEqual([0, ALERT_RULES.map(({ name }) => name)]);
  expect(rules.filter(({ expr }) => !/mesh_\w+\{(target|journey).* [<>] [\d.]+/.test(expr))).toEqual([]);
});
