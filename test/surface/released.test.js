import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { programWith } from '../../cli/main.ts';
import { optionsFor } from '../../config/option-table.ts';
import { spelled } from '../../config/problems.ts';
import { runConfigSchema } from '../../config/run-config.ts';
import { resolveRun } from '../../config/run-options.ts';
import * as library from '../../library/index.ts';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Recorded from the build of version 0.1.0. Never write it again; a later release gets a file of its own. */
const released = JSON.parse(readFileSync(here('0.1.0.json'), 'utf8'));
const program = await programWith(() => true);

test.each(Object.entries(released.commands))('marathon %s keeps its arguments and flags', (name, expected) => {
  const command = name
    .split(' ')
    .reduce((parent, word) => parent.commands.find((each) => each.name() === word), program);
  const dots = ({ variadic }) => (variadic ? '...' : '');
  const actual = [
    ...command.registeredArguments.map((each) => (each.required ? 'argument' : 'optional argument') + dots(each)),
    ...command.options.map(
      (each) => each.long + (each.required ? ' value' : '') + dots(each) + (each.parseArg ? ' repeated' : ''),
    ),
  ];
  // An argument that has become optional takes all that it took.
  expect(expected.filter((each) => !actual.includes(each) && !actual.includes(`optional ${each}`))).toEqual([]);
});

test.each(['run', 'sweep', 'episodes', 'drills', 'daemon'])('a config file of %s keeps its fields', (command) => {
  const flags = released.commands[command].flatMap((each) => /^--(?!json|dry-run)(\S+)/.exec(each)?.[1] ?? []);
  const fields = optionsFor(command).map(({ name }) => spelled(name));
  expect(fields).toEqual(expect.arrayContaining([...flags, command === 'daemon' ? 'recurring' : 'command']));
});

test.each(released.storedConfigs)(
  'options %# give the config that they gave, which still opens',
  ({ options, config }) => {
    expect(resolveRun(undefined, options).spec.config).toEqual(config);
    expect(runConfigSchema.parse(config)).toEqual(config);
  },
);

test('the library keeps its exports and its options', () => {
  expect(Object.keys(library)).toEqual(expect.arrayContaining(released.exports));
  const options = [...optionsFor('run').map(({ name }) => name), 'config', 'signal', 'onNote'];
  expect(options).toEqual(expect.arrayContaining(released.libraryOptions));
});

test('a program written against the released types compiles, and a wrong option does not', () => {
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node'.split(
    ' ',
  );
  const tsc = here('../../node_modules/typescript/bin/tsc');
  const { stdout, status } = spawnSync(
    process.execPath,
    [tsc, ...flags, ...['library-program.ts', 'judging-program.ts'].map(here)],
    {
      encoding: 'utf8',
    },
  );
  expect([stdout, status]).toEqual(['', 0]);
});

test("the library's score is that of score --json, with the reviewers' verdicts", async () => {
  const folder = scratch();
  const [bundle, reviews] = [join(folder, 'run.tar.gz'), join(folder, 'run.adjudication.yaml')];
  copyFileSync(here('../formats/format-1/bundle.tar.gz'), bundle);
  writeFileSync(reviews, 'verdicts: [{ fault: F1, stage: repaired, verdict: no, reason: It was luck. }]');
  const result = library.score(bundle);
  expect(result.adjudications).toMatchObject([{ fault: 'F1', verdict: false, strictVerdict: true }]);
  expect(result).toEqual((await marathon(folder, ['score', bundle, '--json'])).json());
  expect(Object.keys(result)).toEqual(expect.arrayContaining(released.scoreFields));

  writeFileSync(reviews, 'verdicts: 5');
  expect(library.score(bundle)).toMatchObject({
    score: result.score,
    notes: expect.arrayContaining([expect.stringContaining('run.adjudication.yaml:1')]),
  });
});
