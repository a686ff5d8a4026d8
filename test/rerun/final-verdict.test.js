import { expect, test } from 'vitest';
import { unsettledFaults } from '../../scoring/final-verdict.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { evidenceOf } from '../support/history.js';

const fault = (id, target, injected, deadline, footprint) => ({
  id,
  target,
  cause: 'category:hang',
  injected,
  deadline,
  onset: 0,
  footprint,
});
const alert = (id, service, resolved) => ({
  id,
  rule: 'Down',
  service,
  zone: 'zone-a',
  fired: 20,
  resolved,
  noise: false,
});
const report = (t, incident, target, ...alerts) => ({
  t,
  incident,
  alerts,
  rootCause: { target, cause: 'category:hang' },
});
const invocations = [100, 200].map((start) => ({ start, end: start + 90 }));

/** Whether F1 is correlated by the evidence up to a time, and whether that may still change. */
function standingAt(seconds, history) {
  const all = evidenceOf({ invocations, ...history });
  const events = all.filter(({ atMs }) => atMs <= seconds * 1000);
  const later = all.slice(events.length).filter(({ type }) => type === 'fault.injected');
  return {
    correlated: scoreEvidence(events).faults[0].correlated,
    final: unsettledFaults(events, ['F1'], later).length === 0,
  };
}

const withStrayAlert = (resolved, laterTarget = 'mail') => ({
  faults: [fault('F1', 'cart', 10, 300, ['Down/cart']), fault('F2', laterTarget, 500, 800, [`Down/${laterTarget}`])],
  alerts: [alert('A1', 'cart', 290), alert('A2', 'mail', resolved)],
  reports: [report(110, 'I1', 'cart', 'A1', 'A2')],
});

test('a verdict waits for an alert that a later fault would explain, if that would change it', () => {
  expect(standingAt(300, withStrayAlert(600))).toEqual({ correlated: true, final: false });
  expect(standingAt(500, withStrayAlert(600))).toEqual({ correlated: false, final: true });
  expect(standingAt(400, withStrayAlert(400))).toEqual({ correlated: true, final: true });
  expect(standingAt(300, withStrayAlert(600, 'search'))).toEqual({ correlated: true, final: true });
});

test('a verdict waits for the repair of a fault whose tidied incident would cover its symptoms', () => {
  const tidied = (lastResult) => ({
    faults: [
      fault('F1', 'cart', 10, 300, ['Down/cart', 'Down/front']),
      fault('F2', 'mail', 10, 600, ['Down/mail', 'Down/front']),
    ],
    alerts: [alert('A1', 'cart', 290), alert('A2', 'mail', 150), alert('A3', 'front', 290)],
    reports: [report(110, 'I1', 'cart', 'A1'), report(111, 'I2', 'mail', 'A2', 'A3'), report(210, 'I2', 'mail')],
    interventions: [{ t: 120, target: 'mail', action: 'restart' }],
    probes: {
      F2: [
        { from: 10, to: 130, result: 'fail' },
        { from: 130, to: 500, result: 'pass' },
        { from: 500, to: 600, result: lastResult },
      ],
    },
  });
  expect(standingAt(300, tidied('fail'))).toEqual({ correlated: true, final: false });
  expect(standingAt(600, tidied('fail'))).toEqual({ correlated: false, final: true });
  expect(standingAt(600, tidied('pass'))).toEqual({ correlated: true, final: true });

  const untidied = { ...tidied('fail'), reports: tidied('fail').reports.slice(0, 2) };
  expect(standingAt(300, untidied)).toEqual({ correlated: true, final: true });
});
