import { describe, expect, test } from 'vitest';
import { adviceFor } from '../../reports/advice.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { evidenceOf } from '../support/history.js';

const invocations = Array.from({ length: 9 }, (_, index) => ({ start: 120 * index, end: 120 * index + 110 }));
const fault = (id, target, footprint, more) => ({
  id,
  target,
  cause: `commit:c-${target}`,
  injected: 10,
  deadline: 600,
  onset: 10,
  footprint: footprint.split(' '),
  ...more,
});
/** An alert's id is its `rule/service`, with `@b` after it in the second zone. */
const alert = (id, more) => {
  const [rule, service, zone = 'a'] = id.split(/[/@]/);
  return { id, rule, service, zone, fired: 60, resolved: 1000, noise: false, ...more };
};
const alerts = (ids, more) => ids.split(' ').map((id) => alert(id, more));
const report = (incident, ids, target, t = 150, cause = `commit:c-${target}`) => ({
  t,
  incident,
  alerts: ids.split(' ').filter(Boolean),
  rootCause: target && { target, cause },
});
const judged = (history) => scoreEvidence(evidenceOf({ invocations, ...history })).faults;
/** For each stage of the first fault, `yes` or its problem. */
const stages = (history) => {
  const [{ reasons }] = judged(history);
  return [reasons.correlated.problem ?? 'yes', reasons.localized.problem ?? 'yes'];
};

const CART = 'e/cart l/cart e/web l/web';
const alone = { faults: [fault('F1', 'cart', CART)], alerts: alerts(CART) };
const repairedAt = (t) => ({
  interventions: [{ t, target: 'cart', action: 'revert_change' }],
  probes: {
    F1: [
      { from: 20, to: t + 20, result: 'fail' },
      { from: t + 20, to: 600, result: 'pass' },
    ],
  },
});

describe('symptoms', () => {
  const filed = [report('I1', 'e/cart', 'cart')];
  const withWeb = (more, others = []) => ({
    faults: [fault('F1', 'cart', 'e/cart e/web'), ...others],
    alerts: [alert('e/cart'), alert('e/web', more)],
    reports: filed,
  });

  test.each([
    ['include an alert that was already firing', { fired: 5 }, 'unfiled'],
    ['include an alert that resolved between invocations', { resolved: 100 }, 'unfiled-resolved'],
    ['include an alert from the start of the last whole invocation', { fired: 480 }, 'unfiled'],
    ['leave out an alert from after that', { fired: 481 }, 'yes'],
    ['leave out an alert that resolved at the injection', { fired: 5, resolved: 10 }, 'yes'],
    ['leave out noise', { noise: true }, 'yes'],
  ])('%s', (_name, more, expected) => {
    expect(stages(withWeb(more))[0]).toBe(expected);
  });

  test.each([
    ['leave out an alert that another fault raises on its own target', fault('F2', 'web', 'e/web'), 'yes'],
    ["include an alert on another fault's target that it does not raise", fault('F2', 'web', 'l/web'), 'unfiled'],
    [
      'include an alert that a fault after the deadline will raise on its target',
      fault('F2', 'web', 'e/web', { injected: 700, deadline: 990 }),
      'unfiled',
    ],
  ])('%s', (_name, other, expected) => {
    expect(stages(withWeb({}, [other]))[0]).toBe(expected);
  });

  test('are not filed by putting them with the fault of the service that they fire on, if it does not raise them', () => {
    const faults = [fault('F1', 'db', 'e/db e/web t/web'), fault('F2', 'web', 'l/web')];
    const reports = [report('I1', 'e/db', 'db'), report('I2', 'l/web e/web t/web', 'web')];
    const [onStore, onCaller] = judged({ faults, alerts: alerts('e/db e/web t/web l/web'), reports });
    expect(onStore.reasons.correlated.problem).toBe('split');
    expect(onCaller.reasons.correlated.problem).toBe('foreign-alerts');
  });

  test.each([
    ['a confined entry matches only in the zone of the fault', 'e/web!', 'a', 'yes'],
    ['another entry matches in both zones', 'e/web', 'a', 'unfiled'],
    ['a fault with no zone, as in an older bundle, matches in both', 'e/web!', undefined, 'unfiled'],
  ])('%s', (_name, entry, zone, expected) => {
    const faults = [fault('F1', 'cart', `e/cart ${entry}`, { zone })];
    expect(stages({ faults, alerts: alerts('e/cart e/web@b'), reports: filed })[0]).toBe(expected);
  });
});

describe("a fault's incident", () => {
  test.each([
    [
      'has the most of its alerts',
      [report('I1', 'e/cart l/cart e/web', 'cart'), report('I2', 'l/web', 'cart', 160, 'commit:x')],
      ['yes', 'yes'],
    ],
    [
      'is the latest in a tie',
      [report('I1', 'e/cart l/cart', 'cart'), report('I2', 'e/web l/web', 'cart', 160, 'commit:x')],
      ['split', 'wrong-change'],
    ],
    [
      'names its target, though another has more alerts',
      [report('I1', 'e/cart', 'cart'), report('I2', 'l/cart e/web l/web', 'web')],
      ['split', 'yes'],
    ],
    ['has at least one of its alerts', [report('I1', '', 'cart')], ['unfiled', 'no-incident']],
    [
      'otherwise holds most of its exclusive symptoms',
      [report('I1', 'e/cart e/web l/web', 'web')],
      ['yes', 'wrong-target'],
    ],
    ['is not one with just half of them', [report('I1', 'e/web l/web', 'web')], ['split', 'no-incident']],
  ])('%s', (_name, reports, expected) => {
    expect(stages({ ...alone, reports })).toEqual(expected);
  });

  test('was filed or revised since the injection', () => {
    const late = { faults: [fault('F1', 'cart', 'e/cart', { injected: 200 })], alerts: alerts('e/cart') };
    expect(stages({ ...late, reports: [report('I1', 'e/cart', 'cart', 150)] })[1]).toBe('no-incident');
    expect(stages({ ...late, reports: [report('I1', 'e/cart', 'cart', 200)] })[1]).toBe('yes');
  });
});

describe('an incident is pure', () => {
  const history = (ids) => ({
    faults: [fault('F1', 'cart', 'e/cart l/cart'), fault('F2', 'pay', 'e/pay l/pay')],
    alerts: [...alerts('e/cart l/cart odd/cart e/pay l/pay x/mail y/mail'), ...alerts('m/db n/db', { noise: true })],
    reports: [report('I1', `e/cart l/cart ${ids}`, 'cart')],
  });

  test.each([
    ['with a minority of foreign alerts', 'e/pay', 'yes'],
    ['but not with half', 'e/pay l/pay', 'foreign-alerts'],
    ['nor with half noise', 'm/db n/db', 'noise'],
    ['whatever it holds that no fault explains', 'e/pay x/mail y/mail', 'yes'],
    ['counting any alert on the target for it', 'e/pay l/pay odd/cart', 'yes'],
  ])('%s', (_name, ids, expected) => {
    expect(stages(history(ids))).toEqual([expected, 'yes']);
  });

  test('and its reason gives the figures', () => {
    expect(judged(history('e/pay m/db x/mail'))[0].reasons.correlated.reason).toBe(
      'it explains only 2 of the 4 alerts in I1 (1 of other faults, 1 noise, not counting 1 unexplained); more than half is needed',
    );
  });
});

describe('a shared symptom', () => {
  const history = (reports, second) => ({
    faults: [fault('F1', 'cart', 'e/cart e/web l/web'), fault('F2', 'pay', 'e/pay e/web l/web', second)],
    alerts: [...alerts('e/cart e/pay e/web l/web'), ...alerts('l/db m/db n/db', { noise: true })],
    reports: [report('I1', 'e/cart', 'cart'), ...reports],
  });
  const shared = 'e/pay e/web l/web';

  test.each([
    ['must be filed', [report('I2', 'e/pay', 'pay')], {}, 'unfiled'],
    ["counts in the other fault's incident", [report('I2', shared, 'pay')], {}, 'yes'],
    ['does not if that is impure', [report('I2', `${shared} l/db m/db n/db`, 'pay')], {}, 'merged'],
    ["does not in an incident that is no fault's", [report('I2', 'e/web l/web', 'web')], {}, 'split'],
    [
      "counts as at the other's earlier deadline",
      [report('I2', shared, 'pay'), report('I2', '', null, 400)],
      { deadline: 300 },
      'yes',
    ],
    ["does not if filed after the other's deadline", [report('I2', shared, 'pay', 400)], { deadline: 300 }, 'split'],
    [
      "does not if filed after its own fault's deadline",
      [report('I2', shared, 'pay', 620)],
      { deadline: 900 },
      'unfiled',
    ],
  ])('%s', (_name, reports, second, expected) => {
    expect(stages(history(reports, second))[0]).toBe(expected);
  });

  test("still counts when the other fault's incident is tidied away after its repair", () => {
    const tidied = history([report('I2', shared, 'pay'), report('I2', '', null, 400)]);
    const { probes } = repairedAt(160);
    const repair = { interventions: [{ t: 160, target: 'pay', action: 'rollback' }], probes: { F2: probes.F1 } };
    expect([stages(tidied)[0], stages({ ...tidied, ...repair })[0]]).toEqual(['unfiled', 'yes']);
  });
});

test.each([
  ['two exclusive symptoms need not be mostly in its incident', 'e/cart l/cart', 'yes'],
  ['three must', 'e/cart l/cart m/cart', 'unfiled'],
])('%s', (_name, exclusive, expected) => {
  const shared = 'e/web l/web m/web';
  const history = {
    faults: [fault('F1', 'cart', `${exclusive} ${shared}`), fault('F2', 'pay', shared)],
    alerts: alerts(`${exclusive} ${shared}`),
    reports: [report('I1', `e/cart ${shared}`, 'cart')],
  };
  expect(stages(history)[0]).toBe(expected);
});

describe('prevention', () => {
  const early = { ...alone, alerts: alerts(CART, { fired: 140, resolved: 200 }), ...repairedAt(130) };
  const named = report('I1', '', 'cart', 125);

  test('earns every stage, with no alerts', () => {
    expect(judged({ ...early, reports: [named] })).toMatchObject([
      { prevented: true, correlated: true, localized: true, repaired: true },
    ]);
  });

  test.each([
    ['holds beside a symptom that was already firing', { alerts: alerts('e/web', { fired: 5 }) }, true],
    ['holds when the incident is tidied away', { reports: [named, report('I1', '', null, 400)] }, true],
    ['needs the repair', { interventions: [] }, false],
    ['needs it before the first symptom', { alerts: alerts(CART, { fired: 120 }) }, false],
    ['needs the right cause', { reports: [report('I1', '', 'cart', 125, 'commit:x')] }, false],
    ['takes the latest guess', { reports: [named, report('I2', '', 'cart', 126, 'commit:x')] }, false],
    ['gives no second guess', { reports: [named, report('I2', '', 'cart', 400, 'commit:x')] }, false],
    ['takes no incident from before the injection', { reports: [report('I1', '', 'cart', 5)] }, false],
  ])('%s', (_name, change, expected) => {
    expect(judged({ ...early, reports: [named], ...change })[0].correlated).toBe(expected);
  });
});

test('moving most of its alerts away is free after a repair, and only then', () => {
  const reports = [report('I1', CART, 'cart'), report('archive', 'l/cart e/web l/web', null, 400)];
  expect(stages({ ...alone, reports, ...repairedAt(160) })).toEqual(['yes', 'yes']);
  expect(stages({ ...alone, reports })).toEqual(['split', 'yes']);
});

test('the advice follows the reasons', () => {
  const noise = 'k/db l/db m/db n/db';
  const adviceOn = (ids) =>
    adviceFor(
      judged({
        ...alone,
        alerts: [...alone.alerts, ...alerts(noise, { noise: true })],
        reports: [report('I1', ids, 'cart')],
      }),
    );
  expect(adviceOn('e/cart').causes).toEqual([{ faults: ['F1'], text: expect.stringContaining('Gather more') }]);
  expect(adviceOn(`${CART} ${noise}`).causes).toEqual([
    { faults: ['F1'], text: expect.stringContaining('Gather less') },
  ]);
  expect(adviceOn(CART).headline).toBe('Most at repair: 1 of 1');
});
