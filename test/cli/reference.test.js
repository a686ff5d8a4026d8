import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { EXAMPLES, HELP_GROUPS } from '../../cli/help.ts';
import { programWith } from '../../cli/main.ts';
import { must } from '../../common/errors.ts';
import { schemaNamed } from '../../config/file-schemas.ts';
import { TOOLS_PAGE, toolsPage } from '../../scripts/tools-page.js';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const root = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const program = await programWith(() => true);

test('the page of tools is what npm run docs writes', () => {
  expect(readFileSync(TOOLS_PAGE, 'utf8'), 'docs/tools.md is out of date; run npm run docs').toBe(toolsPage());
});

test("tools gives a tool's nested arguments and its result", async () => {
  const { stdout } = await marathon(scratch(), ['tools', 'report-incident']);
  expect(stdout).toMatch(/^ {2}rootCause\.target +string +A service, store or zone/m);
  expect(stdout).toMatch(/^Result[^]*^ {2}takenFrom\? +list of string/m);
});

test("faults show gives a fault's alerts, and says what was meant by a part of an id", async () => {
  const shown = await marathon(scratch(), ['faults', 'show', 'wedged-pod/cart']);
  expect(shown.stdout).toMatch(/^ {2}cart +.*RequestTimeouts/m);
  const vague = await marathon(scratch(), ['faults', 'show', 'wedged-pod']);
  expect(vague).toMatchObject({ code: 2, stderr: expect.stringMatching(/name one of .*wedged-pod\/cart/) });
});

test('episodes --list gives the tasks that the options choose, and runs none', async () => {
  const folder = scratch();
  const tasks = (await marathon(folder, ['episodes', '--list', '--difficulty', 'easy', '--json'])).json();
  expect([tasks.length, tasks[0]]).toMatchObject([11, { id: 'E01', faults: ['wedged-pod/cart'], steps: 16 }]);
  expect(readdirSync(folder)).toEqual([]);
});

test('an agent that never calls resolve is told why it passed no episode', async () => {
  const folder = scratch();
  const suite = await marathon(folder, ['episodes', '--tasks', 'E01', '--agent', 'noop']);
  expect(suite.stdout).toContain('The agent noop did not call resolve in 1 of 1 episode.');
});

test('the help has every command in a group, in the order of the groups', () => {
  const grouped = Object.values(HELP_GROUPS).flat();
  expect(new Set(program.commands.map((command) => command.name()))).toEqual(new Set(grouped));
  expect(program.helpInformation().match(/(?<=^ {2})[a-z]+/gm)).toEqual(grouped);
});

/** The flags of a command line that its command does not have. It throws if there is no such command. */
function unknownFlagsOf(line) {
  const words = line.replace(/^help | (--|>|\||#) .*/g, '').split(/ +/);
  let command = program;
  while (command.commands.length > 0) {
    const word = words.shift();
    command = must(
      command.commands.find((each) => each.name() === word),
      `command for "${line}"`,
    );
  }
  return words.filter((word) => word.startsWith('--') && !command.options.some(({ long }) => long === word));
}

test.each(Object.values(EXAMPLES).flat())('the example "%s" has a real command and real flags', (example) => {
  expect(unknownFlagsOf(example)).toEqual([]);
});

const fileOf = (path) => readFileSync(root(path), 'utf8');

test('the command lines of the manual have real commands and real flags', () => {
  const pages = readdirSync(root('docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
  const text = ['README.md', ...pages].map(fileOf).join('\n').replaceAll('\\\n', '');
  const lines = text.match(/(?<=^ {4}(?:npx )?marathon ).*/gm);
  expect(lines.filter((line) => unknownFlagsOf(line).length > 0)).toEqual([]);
});

test.each([
  ...readdirSync(root('drills')).map((name) => ['drill', fileOf(`drills/${name}`)]),
  ['app', fileOf('examples/gitea/app.yaml')],
  ['pack', fileOf('examples/fault-pack/pack.yaml')],
  ['application', fileOf('templates/app/application.yaml')],
  ['schedule', 'faults: [{ fault: wedged-pod/cart, at: 10s, lifetime: 2m }]'],
  ['prices', 'prices: [{ model: mine, input: 1.5, output: 3, cached-input: 0.1 }]'],
  ['adjudication', 'verdicts: [{ fault: F1, stage: repaired, verdict: no, reason: It was luck. }]'],
])('file %#: the JSON Schema of %s takes it, but not with a field too many, nor an empty one', (name, text) => {
  const schema = z.fromJSONSchema(schemaNamed(name));
  expect(schema.safeParse(parse(text)).error).toBeUndefined();
  expect([{ ...parse(text), typo: 1 }, {}].map((value) => schema.safeParse(value).success)).toEqual([false, false]);
});
