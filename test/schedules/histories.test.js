import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { readHistory } from '../../cli/history/history.ts';
import { momentsIn } from '../../cli/history/moments.ts';
import { Random } from '../../common/random.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { calibrate } from '../../schedules/calibration/calibrate.ts';
import { fitLogNormal, fitWeibull } from '../../schedules/calibration/fit.ts';
import { PRESETS } from '../../schedules/presets.ts';
import { withProfile } from '../../schedules/profiled.ts';
import { plannedConcurrency } from '../../schedules/seeded.ts';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const MINUTE = 60_000;
const folder = scratch();

function incidents(count) {
  const random = Random.stream(1, 'history');
  let start = Date.UTC(2025, 0, 1);
  return Array.from({ length: count }, () => {
    start += MINUTE * Math.ceil(random.weibull(0.7, 2400));
    return [start, start + MINUTE * Math.ceil(random.logNormal(Math.exp(4), 1))];
  });
}

const SOME = incidents(40);
const iso = (ms) => new Date(ms).toISOString();
const written =
  (format, zone = 'utc', locale = 'en') =>
  (ms) =>
    DateTime.fromMillis(ms, { zone, locale }).toFormat(format);
const csv = (header, write = iso, separator = ',', some = SOME) =>
  [header, ...some.map((pair) => pair.map(write).join(separator))].join('\n');

function fitted(content, { columns = {}, ...options } = {}) {
  const path = join(folder, 'history.csv');
  writeFileSync(path, content);
  return calibrate(path, readHistory(path, { columns, ...options }).rows);
}

test('the fits find the shapes that a history was drawn from, and say when another shape fits poorly', () => {
  const { used, durations, gaps } = fitted(csv('start,end', iso, ',', incidents(3000)));
  expect([used, durations.verdict, gaps.verdict]).toEqual([3000, expect.not.stringMatching('poor'), 'good']);
  for (const [found, drawn] of [
    [durations.mu, 4],
    [durations.sigma, 1],
    [gaps.shape, 0.7],
  ])
    expect(found).toBeCloseTo(drawn, 1);
  expect(fitLogNormal([Math.E, Math.E ** 3])).toMatchObject({ mu: 2, sigma: 1 });
  expect(fitLogNormal([...Array(50).fill(5), ...Array(50).fill(500)]).verdict).toBe('poor');
});

test.each([
  ['PagerDuty', csv('created_on,resolved_on')],
  ['Jira', csv('Created;Resolved', written('dd/LLL/yy h:mm a'), ';')],
  [
    'a title, tabs and empty rows',
    `Our incidents\n\n${csv('Start time\tEnd time', iso, '\t').replaceAll('\n', '\r\n\t\r\n')}`,
  ],
  ['UTF-16', Buffer.from(`\uFEFF${csv('start,end')}`, 'utf16le')],
  ['unsorted rows', csv('start,end', iso, ',', SOME.toReversed())],
  ['epoch seconds', csv('start,end', (ms) => ms / 1000)],
  ['epoch milliseconds', csv('start,end', String)],
  ['relative seconds', csv('start,end', (ms) => (ms - SOME[0][0]) / 1000)],
  ['the day first', csv('Beginn|Ende', written('dd.LL.yyyy HH:mm'), '|')],
  ['the month first', csv('opened,closed', written('L/d/yyyy h:mm a'))],
  ['offsets that change in summer', csv('start,end', written('yyyy-LL-dd HH:mm ZZ', 'America/New_York'))],
  ['local times', csv('start,end', written('yyyy-LL-dd HH:mm', 'America/New_York')), { timeZone: 'America/New_York' }],
  ...['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'].flatMap((locale) =>
    ['EEE dd/LL/yyyy HH:mm', 'EEE d MMM yyyy HH:mm', 'HH:mm, d MMMM yy (EEE)', 'EEEE, yyyy-LL-dd HH:mm'].map(
      (format) => [`"${format}" in ${locale}`, csv('start;end', written(format, 'utc', locale), ';')],
    ),
  ),
  ['named columns', csv('oh no,phew'), { columns: { start: 'Oh no', end: 'phew' } }],
  [
    'lengths',
    `start,Duration (min)\n${SOME.map(([start, end]) => `${iso(start)},${(end - start) / MINUTE}`).join('\n')}`,
  ],
  ['Statuspage', JSON.stringify({ incidents: SOME.map(([a, b]) => ({ created_at: iso(a), resolved_at: iso(b) })) })],
])('%s gives the same fit', (_, content, options) => {
  expect(fitted(content, options)).toEqual(fitted(csv('start,end')));
});

test.each([
  [csv('start,end', written('01/02/yyyy HH:mm')), /day and month are ambiguous/],
  [csv('start,end', written("'mar.' 01/02/yyyy HH:mm")), /day and month are ambiguous/],
  [`${csv('start,end')}\n13/01/2025 10:00,01/14/2025 10:00`, /write them all alike/],
  [csv('start,end', iso, ',', SOME.slice(0, 5)), /too few rows/],
  [csv('this,that'), /name one with --start/],
  [csv('start,end', written('yyyy-LL-dd')), /no time of day/],
  ['', /is empty/],
])('what cannot be fitted is refused with its cause (%#)', (content, message) => {
  expect(() => fitted(content)).toThrow(message);
});

test.each([
  ['mar. 4 mar. 2025 10:30', '2025-03-04T10:30Z'],
  ['mar. 2025-04-01 10h30', '2025-04-01T10:30Z'],
  ['Mar 4, 2025 at 12:05 a.m.', '2025-03-04T00:05Z'],
  ['Tues, Sept 2nd 2025 3 PM EDT', '2025-09-02T19:00Z'],
  ['Tue Mar 04 2025 10:30:00 GMT+0100 (Central European Standard Time)', '2025-03-04T09:30Z'],
  ['Tue Mar  4 10:30:00 UTC 2025', '2025-03-04T10:30Z'],
  ['2025-03-04T10:30:00,123456789012-00:30', '2025-03-04T11:00:00.123Z'],
  ['24-Mär-25 3.07', '2025-03-24T03:07Z'],
  ['20250304T1030', '2025-03-04T10:30Z'],
  ['24.3.25 10.30 Europe/Berlin', '2025-03-24T09:30Z'],
  ['2025-03-04 24:00', '2025-03-05T00:00Z'],
  ['2025-03-04 13:00 pm', '2025-03-04T13:00Z'],
  ['2025-02-30 10:30', undefined],
  ['2025-03-04 25:00', undefined],
  ['about 2025-03-04 10:30', undefined],
])('"%s" is %s', (text, expected) => {
  const { read } = momentsIn([[{ place: 'line 1', text }]], undefined, {});
  expect(read(text)).toBe(expected && Date.parse(expected));
});

test('the command names the dropped rows, and a run takes its profile', async () => {
  const causes = SOME.map((pair, index) => [...pair.map(iso), index % 4 ? 'Bad deploy' : 'Hardware'].join());
  const odd = [`${iso(0)},,`, `${iso(MINUTE)},${iso(0)},`, `soon,${iso(0)},`];
  writeFileSync(join(folder, 'ours.csv'), ['start,end,Root cause', ...odd, ...causes].join('\n'));
  const { json } = await marathon(folder, ['calibrate', 'ours.csv', '--out', 'profile.yaml', '--json']);
  expect(json()).toMatchObject({ used: 40, dropped: 3, changes: { share: 0.75 } });
  expect(json().droppedRows).toEqual({
    'it is still open': ['line 2'],
    'it ends before or when it starts': ['line 3'],
    'its start is no time': ['line 4'],
  });
  const run = await marathon(folder, ['run', '--profile', 'profile.yaml', '--load', '50', '--dry-run']);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("The load is 50 times the history's") });
});

describe.each([
  { durations: { mu: 4.3, sigma: 1.1 }, gaps: { meanHours: 50, shape: 0.75 }, changeShare: 0.8 },
  { durations: { mu: 3, sigma: 0.5 }, gaps: { meanHours: 10, shape: 1.6 }, changeShare: 0.3 },
])('schedules drawn from %j', (profile) => {
  const catalogue = catalogueOf(loadApp('rail'));
  const familyOf = new Map(catalogue.map(({ id, family }) => [id, family]));
  const load = (3 * 60 * profile.gaps.meanHours) / Math.exp(profile.durations.mu + profile.durations.sigma ** 2 / 2);
  const request = { preset: PRESETS.marathon, seed: 1, cadenceMs: 120_000, faults: 500 };
  const schedules = [1, 2, 3, 4].map((seed) => withProfile(catalogue, { ...request, seed }, profile, load).faults);
  const all = schedules.flat();
  // Each margin is four standard errors of 2,000 draws, and for lifetimes the effect of their floor and ceiling besides.
  const near = (value, share) => expect.toSatisfy((found) => Math.abs(found / value - 1) < share);

  test('have its shapes, at the load that was asked for', () => {
    const gaps = schedules.flatMap((faults) => faults.slice(1).map(({ atMs }, index) => atMs - faults[index].atMs));
    expect({
      shape: fitWeibull(gaps.filter(Boolean)).shape,
      sigma: fitLogNormal(all.map(({ atMs, deadlineMs }) => deadlineMs - atMs)).sigma,
      changes: all.filter(({ catalogueId }) => familyOf.get(catalogueId) !== 'chaos').length / all.length,
      active: schedules.reduce((sum, faults) => sum + plannedConcurrency(faults).mean / schedules.length, 0),
    }).toEqual({
      shape: near(profile.gaps.shape, 0.07),
      sigma: near(profile.durations.sigma, 0.15),
      changes: near(profile.changeShare, 0.14),
      active: near(3, 0.2),
    });
  });
});

test('a cause is the same however its letters are encoded', () => {
  const causes = ['deploy', 'ｄｅｐｌｏｙ', 'réseau'.normalize('NFC'), 'réseau'.normalize('NFD')];
  const rows = SOME.map((pair, index) => [...pair.map(iso), causes[index % causes.length]].join());
  expect(fitted(['start,end,cause', ...rows].join('\n')).changes).toEqual({
    share: 0.5,
    known: 40,
    counted: ['deploy'],
    others: ['réseau'],
  });
});
