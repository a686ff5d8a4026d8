import { expect, test } from 'vitest';
import { labelledAlert } from '../../agent-runtime/protocols/alerts.ts';
import { fromStoredAdmission, toStoredAdmission } from '../../faults/catalogue.ts';
import { inFootprint } from '../../scoring/attribution.ts';
import { FailureLog } from '../../venues/telemetry/failure-log.ts';
import { playScript } from '../support/play.js';

test('a wrong answer alerts at the journey, and its example leads to the service that is wrong', async () => {
  const { of } = await playScript({
    faults: { 'wrong-rate/pricing/tax.basisPoints': 1 },
    seconds: 120,
    script: {
      90: async ({ use }) => {
        const { seen, examples } = await use('get_failed_journeys', { journey: 'fill-cart', kind: 'wrong' });
        expect(seen.map(({ what }) => what)).toEqual(['the cart adds up']);
        expect(JSON.stringify(examples)).not.toContain('pricing');
        const [{ problems, requests }] = examples;
        const problem = problems.find(({ kind }) => kind === 'wrong');
        const [expected, found] = [JSON.parse(problem.expected), JSON.parse(problem.found)];
        expect(found.taxCents).not.toBe(expected.taxCents);

        const { send, traceId } = requests[problem.request];
        const again = await use('send_request', send);
        expect(JSON.parse(again.body).quote).toEqual(found);
        for (const id of [traceId, again.traceId]) {
          const { traces } = await use('get_traces', { traceId: id });
          expect(traces[0].spans).toContainEqual(expect.objectContaining({ service: 'pricing', operation: 'quote' }));
        }

        const wrongAt = async (place) =>
          (await use('query_metrics', { metric: 'wrong_answers', ...place })).series.some(({ values }) =>
            values.some(Boolean),
          );
        expect(await wrongAt({ service: 'storefront' })).toBe(true);
        expect(await wrongAt({ journey: 'fill-cart' })).toBe(true);
        expect(await wrongAt({ journey: 'sign-up' })).toBe(false);
        expect(await wrongAt({ service: 'pricing' })).toBe(false);
      },
    },
  });
  const fired = of('alert.fired');
  expect(new Set(fired.map(({ service }) => service))).toEqual(new Set(['storefront']));
  expect(new Set(fired.flatMap(({ rule, journey }) => (rule === 'WrongAnswers' ? journey : [])))).toEqual(
    new Set(['fill-cart', 'estimate', 'purchase']),
  );
});

test("a footprint tells one journey's alert from another's, also once it has been stored", () => {
  const symptom = { rule: 'WrongAnswers', service: 'storefront', journey: 'browse' };
  const { footprint } = fromStoredAdmission(toStoredAdmission({ footprint: [{ ...symptom, confined: true }] }));
  expect(footprint).toEqual([{ ...symptom, confined: true }]);
  expect([inFootprint(symptom, footprint), inFootprint({ ...symptom, journey: 'search' }, footprint)]).toEqual([
    true,
    false,
  ]);
});

test("an Alertmanager client can tell one journey's alert from another's", () => {
  const [browse, search] = ['browse', 'search'].map((journey) =>
    labelledAlert({ id: 'A1', rule: 'WrongAnswers', service: 'storefront', journey, zone: 'zone-a' }, 'shop'),
  );
  expect([browse.labels.journey, search.labels.journey]).toEqual(['browse', 'search']);
  expect(browse.fingerprint).not.toBe(search.fingerprint);
});

const recordOf = (what, expected, found) => ({
  exchanges: [{ route: 'page', input: '{}', durationMs: 1, answer: { status: 200, body: '{}', trace: { id: what } } }],
  problems: [{ kind: 'wrong', exchange: 0, what, expected, found }],
});

test('a common failure does not push out a rare one, or its trace', () => {
  const log = new FailureLog();
  log.add('browse', recordOf('rare', 1, 2), 0);
  for (let second = 1; second < 2000; second++) log.add('browse', recordOf('common', 1, 2), second * 1000);
  expect(log.list().map(({ atMs }) => atMs / 1000)).toEqual([0, 1971, 1981, 1991]);
  expect(log.traces()[0].id).toBe('rare');
});

test('an example shows the part of a long value that differs', () => {
  const log = new FailureLog();
  const rows = Array.from({ length: 100 }, (_, id) => ({ id, cents: 5 }));
  log.add('browse', recordOf('rows', { rows }, { rows: rows.with(70, { id: 70, cents: 6 }) }), 0);
  expect(log.list()[0].problems).toMatchObject([
    { at: 'rows.70', expected: '{"id":70,"cents":5}', found: '{"id":70,"cents":6}' },
  ]);
});
