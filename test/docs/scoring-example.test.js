import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { STAGES } from '../../scoring/funnel.ts';
import { holdMsFor } from '../../scoring/repair.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { evidenceOf } from '../support/history.js';

const docs = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
const [example] = /^## A worked example$.*?(?=^## )/ms.exec(docs('scoring.md'));

const alert = (id, service, rule, fired, resolved) => ({ id, service, rule, zone: 'a', fired, resolved, noise: false });
const probe = (fails, passes, deadline) => [
  { from: fails, to: passes, result: 'fail' },
  { from: passes, to: deadline, result: 'pass' },
];
const blamesCommit = { target: 'cart', cause: 'commit:c1' };
const blamesMemory = { target: 'search', cause: 'category:memory' };

/** The history that the page tells and its picture shows. Times are seconds. */
const HISTORY = {
  faults: [
    {
      id: 'F1',
      ...blamesCommit,
      injected: 60,
      deadline: 480,
      onset: 20,
      footprint: ['errors/cart', 'errors/checkout', 'errors/storefront'],
    },
    {
      id: 'F2',
      target: 'search',
      cause: 'category:hang',
      injected: 180,
      deadline: 540,
      onset: 10,
      footprint: ['timeouts/search', 'latency/search', 'errors/storefront'],
    },
  ],
  probes: { F1: probe(80, 280, 480), F2: probe(190, 390, 540) },
  alerts: [
    alert('A1', 'cart', 'errors', 80, 300),
    alert('A2', 'checkout', 'errors', 90, 300),
    alert('A3', 'storefront', 'errors', 90, 410),
    alert('A4', 'search', 'timeouts', 200, 410),
    alert('A5', 'search', 'latency', 210, 410),
    { ...alert('A6', 'db', 'latency', 300, 450), noise: true },
  ],
  invocations: [0, 120, 240, 360, 480].map((start) => ({ start, end: start + 110 })),
  reports: [
    { t: 130, incident: 'I1', alerts: ['A1', 'A2', 'A3'] },
    { t: 250, incident: 'I1', alerts: ['A1', 'A2', 'A3'], rootCause: blamesCommit },
    { t: 370, incident: 'I2', alerts: ['A4', 'A5', 'A6'], rootCause: blamesMemory },
  ],
  interventions: [
    { t: 130, target: 'cart', action: 'restart' },
    { t: 250, target: 'cart', action: 'revert_change' },
    { t: 370, target: 'search', action: 'restart' },
  ],
};

const result = scoreEvidence(evidenceOf(HISTORY));

test("the example's table has the scorer's verdicts and reasons", () => {
  const rows = example.match(/^\| F\d.*/gm).map((row) => row.split(/ *\| */).slice(1, -1));
  expect(rows).toEqual(
    result.faults.flatMap((fault) =>
      STAGES.map((stage) => [fault.id, stage, fault[stage] ? 'yes' : 'no', fault.reasons[stage].reason]),
    ),
  );
});

test("the example's figures in bold are the scorer's", () => {
  const everything = { t: 370, incident: 'I1', alerts: HISTORY.alerts.map(({ id }) => id), rootCause: blamesCommit };

  const withOneIncident = scoreEvidence(evidenceOf({ ...HISTORY, reports: [everything] }));
  expect(example.match(/(?<=\*\*)[\d.%]+(?=\*\*)/g)).toEqual([
    result.score.toFixed(1),
    `${Math.round(100 * result.wrongFixes)}%`,
    withOneIncident.score.toFixed(1),
  ]);
});

test('the picture draws that history to scale', () => {
  const picture = docs('scoring.svg');
  const bars = [...picture.matchAll(/<rect id="([\w-]+)" class="\w+" x="(\d+)" width="(\d+)"/g)];
  expect(bars.map(([, id, x, width]) => [id, +x, +x + +width])).toEqual([
    ...HISTORY.faults.flatMap(({ id, injected, deadline, onset }) => {
      const passes = HISTORY.probes[id][1].from;
      return [
        [id, injected, deadline],
        [`${id}-fail`, injected + onset, passes],
        [`${id}-pass`, passes, deadline],
        [`${id}-hold`, passes, passes + holdMsFor(1000 * onset) / 1000],
      ];
    }),
    ...HISTORY.alerts.map(({ id, fired, resolved }) => [id, fired, resolved]),
  ]);
  expect(picture.match(/(?<=<circle cx=")\d+/g).map(Number)).toEqual(HISTORY.interventions.map(({ t }) => t));
});
