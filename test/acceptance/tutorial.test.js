import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const TUTORIAL = readFileSync(new URL('../../docs/tutorial.md', import.meta.url), 'utf8');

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
  for (const [, language, file, body] of TUTORIAL.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```$/gm)) {
    const lines = body.trimEnd().split('\n');
    const path = join(folder, file);
    if (language === 'sh') {
      for (const [program, ...args] of lines.map((line) => line.split(' '))) {
        const { code, stdout, stderr } = await marathon(folder, args, undefined, { env });
        expect([program, code], stdout + stderr).toEqual(['marathon', 0]);
        commands.push(args);
        output = stdout;
      }
    } else if (language === 'text') expect(output.split('\n')).toEqual(expect.arrayContaining(lines));
    else if (language === 'python') {
      starter = readFileSync(path, 'utf8');
      writeFileSync(path, withFunction(starter, body));
    } else writeFileSync(path, body);
  }
  expect(commands.map(([name]) => name)).toEqual(['run', 'init', 'run', 'rerun', 'run', 'diff', 'gate']);
  for (const [, report] of TUTORIAL.matchAll(/`(runs\/\S+\.html)`/g))
    expect(existsSync(join(folder, report)), report).toBe(true);

  writeFileSync(join(folder, 'agent.py'), starter);
  expect(await marathon(folder, commands.at(-1))).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^no-go\n.*1 won, 1 lost.*F2 wrong-store-address on search: lost at localization/s),
  });
});
