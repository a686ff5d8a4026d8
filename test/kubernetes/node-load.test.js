import { expect, test } from 'vitest';
import { EventClock } from '../../orchestrator/run/event-clock.ts';
import { NodeLoad } from '../../venues/kubernetes/pods/node-load.ts';
import { TrafficGenerator } from '../../venues/traffic/generator.ts';

test.each([
  ['half idle', '150 0 150 200 0 0 0 0 0 0', false],
  ['waiting for its disk', '150 0 150 100 100 0 0 0 0 0', false],
  ['busy', '250 0 145 105 0 0 0 0 0 0', true],
  ['robbed by its hypervisor', '120 0 100 110 0 0 0 170 0 0', true],
  ['running guests, with time to spare', '275 0 100 125 0 0 0 0 175 0', false],
  ['hiding its times', '100 0 100 100 0 0 0 0 0 0', false],
])('whether a node is starved when it is %s', (_, ticks, expected) => {
  const stats = ['100 0 100 100 0 0 0 0 0 0', ticks].map((line) => `cpu  ${line}\ncpu0 1 2 3 4 5 6 7 8 9 10\n`);
  expect(new NodeLoad(() => stats.shift()).wasStarved()).toBe(expected);
});

test.each([
  ['a timeout on a starved node', true, 504, '', { outcome: 'failed', starved: true }],
  ['a timeout on an idle node', false, 504, '', { outcome: 'failed' }],
  ['a wrong answer on a starved node', true, 200, '5', { outcome: 'failed' }],
  ['a right answer on a starved node', true, 200, '4', { outcome: 'ok' }],
])("what a probe's journey makes of %s", async (_, starved, status, body, expected) => {
  const clock = new EventClock();
  const run = async (visit) => {
    const answer = await visit.request('add', {});
    visit.check('sums', 'two and two make four', () => answer === 4);
  };
  const traffic = new TrafficGenerator(
    {
      clock,
      application: { entry: 'sums', journeys: [{ name: 'add', run }] },
      mesh: { send: (...request) => request.at(-1)(status, body) },
      probePassed: () => undefined,
      starvedWithin: () => starved,
    },
    1,
  );
  const { detail: _detail, ...result } = await traffic.probe({ target: 'sums', journey: 'add', key: 1 });
  expect(result).toEqual(expected);
});
