import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readHistory } from '../../cli/history/history.ts';
import { Random } from '../../common/random.ts';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const MINUTE = 60_000;
const DAY = 1440;
const ORIGIN_MS = Date.UTC(2025, 0, 1);
const folder = scratch();

/** Times are minutes from the origin. */
const at = (minutes) => new Date(ORIGIN_MS + minutes * MINUTE).toISOString();
const INCIDENTS = Array.from({ length: 12 }, (_, n) => ({
  n,
  from: 600 * n + n * n,
  to: 600 * n + n * n + 40 + 7 * n,
}));
const TIMES = INCIDENTS.map(({ from, to }) => [from, to]);

/** Cells that are numbers are times. */
const lines = (rows) => rows.map((row) => row.map((cell) => (typeof cell === 'number' ? at(cell) : cell)).join());
const csv = (header, rowsOf, arrange = (rows) => rows) =>
  [header, ...arrange(lines(INCIDENTS.flatMap(rowsOf)))].join('\n');

function read(content, columns = {}) {
  const path = join(folder, 'log.csv');
  writeFileSync(path, content);
  const { rows, ...rest } = readHistory(path, { columns });
  const used = rows.filter(({ dropped }) => !dropped).sort((a, b) => a.startMs - b.startMs);
  return {
    ...rest,
    times: used.map(({ startMs, endMs }) => [startMs, endMs].map((ms) => (ms - ORIGIN_MS) / MINUTE)),
    causes: used.map(({ cause }) => cause),
    dropped: rows.flatMap(({ dropped }) => dropped ?? []),
  };
}

const SERVICE_NOW = 'number,incident_state,sys_mod_count,caller_id,opened_at,sys_updated_at,cause,resolved_at';
const ticket = ({ n, from, to }) => [
  [`INC${n}`, 'New', '0', 'Caller 1', from, from, '?', '?'],
  [`INC${n}`, 'Active', '1', 'Caller 1', from, from + 5, 'Hardware', '?'],
  [`INC${n}`, 'Resolved', '2', 'Caller 1', from, to, 'Bad deploy', to],
  [`INC${n}`, 'Closed', '3', 'Caller 1', from, to + DAY, '?', ''],
];

const LOGS = {
  "ServiceNow's updates": [SERVICE_NOW, ticket, 'number'],
  "Jira's assignees": [
    'Summary,Issue key,Assignee Id,Created,Resolved',
    ({ n, from, to }) => ['ann', 'bo'].map((who) => ['Down', `OPS-${n}`, who, from, to]),
    'Issue key',
  ],
  'services that fail and recover at their own times': [
    'id,Incident #,service_id,start,end',
    ({ n, from, to }) => [
      [`a${n}`, `${n}`, 'cart', from, to - 9],
      [`b${n}`, `${n}`, 'pay', from + 3, to],
      [`c${n}`, `${n}`, 'mail', from + 6, to - 4],
    ],
    'Incident #',
  ],
  'assignees who take turns, beside the id of each row': [
    'sys_id,number,start,end',
    ({ n, from, to }) => [
      [`a${n}`, `INC${n}`, from, from + 10],
      [`b${n}`, `INC${n}`, from + 10, to],
    ],
    'number',
  ],
  "updates with their own time and the incident's end": [
    'incident_id,created_at,resolved_at',
    ({ n, from, to }) => [from, from + 5, to + 30].map((time) => [`x${n}`, time, to]),
    'incident_id',
  ],
  "PagerDuty's log entries": [
    'id,incident_id,incident_status,created_at,type',
    ({ n, from, to }) =>
      Object.entries({ trigger: from, notify: from, acknowledge: from + 2, resolve: to, annotate: to + 50 }).map(
        ([type, time]) => [`${type}${n}`, `Q${n}`, 'resolved', time, `${type}_log_entry`],
      ),
    'incident_id',
  ],
  "Statuspage's updates": [
    'id,status,incident_id,created_at,updated_at',
    ({ n, from, to }) =>
      Object.entries({ investigating: from, monitoring: from + 9, resolved: to, postmortem: to + DAY }).map(
        ([status, time]) => [`${status}${n}`, status, `x${n}`, time, time + 3],
      ),
    'incident_id',
  ],
  "Jira's changes": [
    'Key,Created,Change Date,Field,From,To',
    ({ n, from, to }) => [
      [`OPS-${n}`, from, from + 4, 'assignee', '', 'Ann'],
      [`OPS-${n}`, from, from + 8, 'status', 'Open', 'Resolved'],
      [`OPS-${n}`, from, from + 9, 'status', 'Resolved', 'Reopened'],
      [`OPS-${n}`, from, to, 'status', 'Reopened', 'Resolved'],
      [`OPS-${n}`, from, to + DAY, 'status', 'Resolved', 'Closed'],
    ],
    'Key',
  ],
  'events with only a timestamp': [
    'Case ID,Activity,Timestamp',
    ({ n, from, to }) => [
      [`${n}`, 'Incident Created', from],
      [`${n}`, 'Incident Resolved', to],
    ],
    'Case ID',
  ],
};

function shuffled(rows) {
  const random = Random.stream(1, 'rows');
  const left = [...rows];
  return rows.map(() => left.splice(left.indexOf(random.pick(left)), 1)[0]);
}

describe.each([
  ['oldest first', (rows) => rows],
  ['newest first', (rows) => rows.toReversed()],
  ['shuffled', shuffled],
])('with the rows %s', (_, arrange) => {
  test.each(Object.entries(LOGS))('%s give one incident for each id', (_, [header, rowsOf, id]) => {
    expect(read(csv(header, rowsOf, arrange))).toMatchObject({
      times: TIMES,
      dropped: [],
      warnings: [],
      merged: { by: [id], rows: INCIDENTS.flatMap(rowsOf).length, incidents: 12 },
    });
  });

  test('the cause is the last that is known', () => {
    expect(read(csv(SERVICE_NOW, ticket, arrange)).causes).toEqual(Array(12).fill('Bad deploy'));
  });

  test.each([
    [
      'is reopened and resolved again',
      [
        ['Resolved', 0, 10, 10],
        ['Active', 0, 20, ''],
        ['Resolved', 0, 30, 30],
      ],
      [0, 30],
    ],
    [
      'has its times corrected',
      [
        ['Resolved', 0, 30, 30],
        ['Closed', 5, 40, 25],
      ],
      [5, 25],
    ],
    [
      'has its final end on rows that stop early',
      [
        ['Resolved', 0, 10, 30],
        ['Active', 0, 20, 30],
      ],
      [0, 30],
    ],
    [
      'has a start on one row only',
      [
        ['New', 0, 0, '?'],
        ['Resolved', '?', 30, 30],
      ],
      [0, 30],
    ],
    [
      'is reopened, which clears its end',
      [
        ['Resolved', 0, 10, 10],
        ['Active', 0, 20, ''],
      ],
      'it is still open',
    ],
    [
      'is reopened, and keeps its old end',
      [
        ['Resolved', 0, 10, 10],
        ['Active', 0, 20, 10],
      ],
      'it is still open',
    ],
    [
      'never gets an end',
      [
        ['New', 0, 0, '?'],
        ['Closed', 0, 20, '?'],
      ],
      'it is resolved but has no end',
    ],
  ])('a ticket that %s', (_, updates, expected) => {
    const own = updates.map((update) => ['INC0', ...update]);
    const plain = ({ n, from, to }) => [
      [`INC${n}`, 'New', from, from, ''],
      [`INC${n}`, 'Closed', from, to, to],
    ];
    const log = csv(
      'number,state,opened_at,sys_updated_on,resolved_at',
      (each) => (each.n ? plain(each) : own),
      arrange,
    );
    const isDropped = typeof expected === 'string';
    expect(read(log)).toMatchObject({
      times: [...(isDropped ? [] : [expected]), ...TIMES.slice(1)],
      dropped: isDropped ? [expected] : [],
    });
  });
});

test.each([(rows) => rows, (rows) => rows.toReversed()])(
  'with no time of update, the order of the file counts (%#)',
  (arrange) => {
    const rowsOf = ({ n, from, to }) => [
      [`${n}`, 'Open', from, '', 'Hardware'],
      [`${n}`, 'Done', from, to, 'Config'],
      ...(n === 0 ? [[`${n}`, 'Open', from, '', 'Hardware']] : []),
    ];
    expect(read(csv('key,status,created,resolved,cause', rowsOf, arrange))).toMatchObject({
      times: TIMES.slice(1),
      causes: Array(11).fill('Config'),
      dropped: ['it is still open'],
    });
  },
);

test('events reopen an incident, leave one open and mark one as maintenance', () => {
  const more = [
    [
      ['investigating', 50],
      ['resolved', 90],
    ],
    [['identified', 700]],
    [['scheduled', 1000]],
  ];
  const rowsOf = ({ n, from, to }) =>
    [['investigating', from], ['resolved', to], ...(more[n] ?? [])].map((row) => [`x${n}`, ...row]);
  expect(read(csv('incident_id,status,created_at', rowsOf))).toMatchObject({
    times: [[0, 90], ...TIMES.slice(3)],
    dropped: ['it is still open', 'it is maintenance'],
  });
});

test("the JSON of PagerDuty's log entries and of ServiceNow's records is read", () => {
  const entries = INCIDENTS.flatMap(({ n, from, to }) =>
    Object.entries({ resolve: to, trigger: from }).map(([type, time]) => ({
      id: `${type}${n}`,
      type: `${type}_log_entry`,
      created_at: at(time),
      incident: { id: `Q${n}`, type: 'incident_reference' },
    })),
  );
  expect(read(JSON.stringify({ log_entries: entries, more: false })).times).toEqual(TIMES);
  const result = INCIDENTS.map(({ from, to }) => ({ sys_created_on: at(from), resolved_at: at(to) }));
  expect(read(JSON.stringify({ result })).times).toEqual(TIMES);
});

describe('distinct incidents stay apart', () => {
  test.each(['caller_id', 'service_id', 'problem_id', 'incident_key', 'parent_incident'])('under one %s', (name) => {
    const log = csv(`${name},start,end`, ({ n, from, to }) => [[`${n % 3}`, from, to]]);
    expect(read(log)).toMatchObject({ times: TIMES, merged: null, warnings: [] });
  });

  test.each(['id', 'incident_id'])('under an "%s" whose times do not fit one incident', (name) => {
    const log = csv(`${name},start,end`, ({ n, from, to }) => [[`${n % 6}`, from, to]]);
    expect(read(log)).toMatchObject({
      times: TIMES,
      merged: null,
      warnings: [expect.stringContaining(`add --id "${name}"`)],
    });
    expect(read(log, { id: [name] }).times).toEqual(TIMES.slice(0, 6).map(([from], n) => [from, TIMES[n + 6][1]]));
  });

  test('under one title, or one follow-up ticket', () => {
    const rowsOf = ({ n, from, to }) => [[`API is down ${'!'.repeat(n || 1)}`, from, to]];
    expect(read(csv('Incident,start,end', rowsOf))).toMatchObject({ times: TIMES, warnings: [] });
    const log = csv('Incident ID,Issue key,start,end', ({ n, from, to }) => [
      [`${n}`, `OPS-${n >> 1}`, from, to + DAY],
    ]);
    expect(read(log).times).toHaveLength(12);
  });

  test('under one key, though each overlaps the next', () => {
    expect(read(csv('key,start,end', ({ from, to }) => [['OPS', from, to + DAY]])).times).toHaveLength(12);
  });

  test('where their id is missing, or each has its own and they start together', () => {
    expect(read(csv('number,start,end', ({ n, from, to }) => [[n % 2 ? '?' : '', from, to]])).times).toEqual(TIMES);
    const storm = csv('incident_id,start,end', ({ n, to }) => [[`${n}`, 0, to]]);
    expect(read(storm)).toMatchObject({ times: TIMES.map(([, to]) => [0, to]), warnings: [] });
  });

  test.each([
    ['Project key', undefined, { merged: { by: ['Project key', 'number'] }, warnings: [] }],
    ['desk', undefined, { warnings: [expect.stringContaining('only rows with the same start were merged')] }],
    ['desk', ['desk', 'number'], { merged: { by: ['desk', 'number'] }, warnings: [] }],
  ])('where each "%s" counts from 0, with --id %j', (name, id, expected) => {
    const rowsOf = ({ n, from, to }) => ['', to].map((end) => [n % 2 ? 'WEB' : 'OPS', `${n >> 1}`, from, end]);
    expect(read(csv(`${name},number,start,end`, rowsOf), { id })).toMatchObject({ times: TIMES, ...expected });
  });

  test('where an id comes back with another title or after a week, and otherwise it was reopened', () => {
    const again = [
      ['Down', 100, 120],
      ['Slow', 700, 720],
      ['Down', 30 * DAY, 31 * DAY],
    ];
    const rowsOf = ({ n, from, to }) => [['Down', from, to], ...again.slice(n, n + 1)].map((row) => [`${n}`, ...row]);
    const log = csv('incident_id,title,start,end', rowsOf);
    expect(read(log)).toMatchObject({
      times: [[0, 120], TIMES[1], [700, 720], ...TIMES.slice(2), [30 * DAY, 31 * DAY]],
      warnings: [expect.stringMatching(/^2 ids in "incident_id", such as that of line 4, .* kept apart/)],
    });
    expect(read(log, { id: ['incident_id'] }).warnings).toEqual([expect.stringContaining('over a week')]);
  });
});

test('a plain copy of a row is a repeat, and no update', () => {
  const log = csv('id,start,end', ({ n, from, to }) => Array(n === 3 ? 2 : 1).fill([`${n}`, from, to]));
  expect(read(log)).toMatchObject({ times: TIMES, merged: null, dropped: ['it repeats an earlier row'] });
});

test('rows that look like updates and have no known id get a warning, which either use of --id ends', () => {
  const log = csv('id,Vorgang,start,end', ({ n, from, to }) => ['a', 'b'].map((row) => [row + n, `V${n}`, from, to]));
  expect(read(log).warnings).toEqual([
    expect.stringMatching(/^12 of 24 rows have the same start .* perhaps "Vorgang"/),
  ]);
  expect(read(log, { id: ['vorgang'] })).toMatchObject({ times: TIMES, warnings: [] });
  expect(read(log, { id: ['none'] })).toMatchObject({ times: TIMES.flatMap((each) => [each, each]), warnings: [] });
  expect(() => read(log, { id: ['Vorgng'] })).toThrow(/no column "Vorgng" for --id.*Vorgang/);
});

test.each([1, 2])('tickets with no end, in %i rows each, are not taken for a log of events', (count) => {
  const list = csv('key,assignee,status,created,updated', ({ n, from, to }) =>
    ['ann', 'bo'].slice(0, count).map((who) => [`OPS-${n}`, who, 'Done', from, to]),
  );
  expect(() => read(list)).toThrow(/name one with --end, or the incident's id with --id/);
});

test('the command says what it merged', async () => {
  writeFileSync(join(folder, 'tickets.csv'), csv(SERVICE_NOW, ticket));
  const calibrate = (...flags) => marathon(folder, ['calibrate', 'tickets.csv', ...flags]);
  expect((await calibrate()).stdout).toContain(
    '12 incidents used, 0 dropped\n\n48 rows were merged into 12 incidents by "number".',
  );
  expect((await calibrate('--json', '--id', 'caller_id', '--id', 'number')).json()).toMatchObject({
    used: 12,
    merged: { by: ['caller_id', 'number'], rows: 48, incidents: 12 },
    warnings: [],
  });
});
