import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const TUTORIAL = readFileSync(new URL('../../docs/tutorial.md', import.meta.url), 'utf8');

const linesOf = (text) => text.trimEnd().split('\n');

/** Puts a Python function in place of the one of the same name. */
function withFunction(source, replacement) {
  const [, name] = /^def (\w+)/.exec(replacement);
  const old = new RegExp(`^def ${name}\\(.*\\n(?: .*\\n|\\n(?= ))*`, 'm');
  expect(source).toMatch(old);
  return source.replace(old, () => replacement);
}

test("the tutorial's commands take a starter agent through one real improvement", async () => {
  const folder = scratch();
  // The three runs share one paired run.
  const env = { MARATHON_CACHE: scratch() };
  const commands = [];
  let output;
  let starter;
  // A block is commands to run, lines that the last command printed, a file to save, or a function to put into a file.
  const follow = {
    async sh(body) {
      for (const [program, ...args] of linesOf(body).map((line) => line.split(' '))) {
        const { code, stdout, stderr } = await marathon(folder, args, undefined, { env });
        expect({ program, code, stderr }).toMatchObject({ program: 'marathon', code: 0, stderr });
        commands.push(args);
        output = stdout;
      }
    },
    text: (body) => expect(linesOf(output)).toEqual(expect.arrayContaining(linesOf(body))),
    yaml: (body, path) => writeFileSync(path, body),
    python(body, path) {
      starter = readFileSync(path, 'utf8');
      writeFileSync(path, withFunction(starter, body));
    },
  };
  for (const [, language, file, body] of TUTORIAL.matchAll(/^```(\w+) ?([^\n]*)\n(.*?)^```$/gms))
    await follow[language](body, join(folder, file));
  expect(commands.map(([name]) => name)).toEqual(['run', 'init', 'run', 'rerun', 'run', 'diff', 'gate']);
  const reports = TUTORIAL.match(/(?<=`)runs\/\S+\.html(?=`)/g);
  expect(reports.filter((report) => !existsSync(join(folder, report)))).toEqual([]);

  writeFileSync(join(folder, 'agent.py'), starter);
  expect(await marathon(folder, commands.at(-1))).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^no-go\n.*1 won, 1 lost.*F2 wrong-store-address on search: lost at localization/s),
  });
});
