import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { init } from '../../cli/commands/init.ts';
import { resolveRun } from '../../config/run-options.ts';
import { briefRun, marathon } from '../support/cli.js';
import { runAgent } from '../support/run-agent.js';
import { scratch } from '../support/scratch.js';

const MODULES = fileURLToPath(new URL('../../node_modules', import.meta.url));

async function started(language, folder = scratch()) {
  const { code, stderr, json } = await marathon(folder, ['init', '.', '--language', language, '--json']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return { ...json(), folder };
}

test.each([
  ['python', 'python3', 'agent.py'],
  ['javascript', 'node', 'agent.js'],
])('the %s starter solves a wedged pod', async (language, program, script) => {
  const { folder } = await started(language);
  expect(resolveRun(join(folder, 'marathon.yaml'), {}).spec.config).toMatchObject({
    command: [program, script],
    thinkTime: 1000,
  });
  const { result, outcomes } = await runAgent({ command: [program, join(folder, script)], thinkTime: '1s' });
  expect(new Set(outcomes)).toEqual(new Set(['finished']));
  expect(result.score).toBe(100);
});

test('--verbose shows its calls and its output on stderr, and leaves stdout to the result', async () => {
  const { folder } = await started('python');
  const interrupt = (child, stderr) => !child.killed && stderr.includes('report_incident') && child.kill('SIGINT');
  const args = ['run', 'marathon.yaml', ...briefRun(folder), '--verbose', '--json'];
  const { stderr, json } = await marathon(folder, args, interrupt);
  expect(stderr).toMatch(/^0:00:00 {2}invocation 1\n0:00:01 {4}get_topology \{\}\n +reply: \{"entry"/m);
  expect(stderr).toMatch(/^ +stdout: \w+ has alerted since/m);
  expect(json().agent).toBe('command');
});

test('the JavaScript starter passes a strict type check, and a wrong argument does not', async () => {
  const { folder } = await started('javascript');
  const wrong = "import { Client } from './marathon-client.mjs';\nawait new Client().restart({ servce: 'cart' });\n";
  writeFileSync(join(folder, 'wrong.js'), wrong);
  const options = { allowJs: true, checkJs: true, strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext' };
  const types = { lib: ['es2023'], types: ['node'], typeRoots: [join(MODULES, '@types')] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions: { ...options, ...types } }));
  const { stdout } = spawnSync(process.execPath, [join(MODULES, 'typescript/bin/tsc')], { cwd: folder });
  expect(String(stdout).trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.js.*'servce'/)]);
});

test('every annotation of the Python client names a type that exists', async () => {
  const { folder } = await started('python');
  const program = `
import ast, builtins, marathon_client as client
tree = ast.parse(open(client.__file__).read(), feature_version=(3, 9))
notes = [getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns")]
names = {node.id for note in notes if note for node in ast.walk(note) if isinstance(node, ast.Name)}
print("Alert" in names, sorted(name for name in names if not hasattr(client, name) and not hasattr(builtins, name)))`;
  expect(String(execFileSync('python3', ['-c', program], { cwd: folder }))).toBe('True []\n');
});

test('it keeps every file that is there, and writes the rest', async () => {
  const folder = scratch();
  const mine = { 'marathon.yaml': 'seed: 7\n', 'package.json': '{ "type": "commonjs" }', 'agent.js': 'mine' };
  for (const [name, text] of Object.entries(mine)) writeFileSync(join(folder, name), text);
  symlinkSync(join(folder, 'elsewhere'), join(folder, 'marathon.schema.json'));
  expect(await started('javascript', folder)).toMatchObject({
    written: ['agent.mjs', 'marathon-client.mjs'],
    kept: ['marathon.yaml', 'marathon.schema.json'],
  });
  for (const [name, text] of Object.entries(mine)) expect(readFileSync(join(folder, name), 'utf8')).toBe(text);
  expect(existsSync(join(folder, 'elsewhere'))).toBe(false);
});

test('it refuses a file for a folder, and a language that it does not have', () => {
  const folder = join(scratch(), 'mine');
  mkdirSync(folder);
  writeFileSync(join(folder, 'file'), '');
  expect(() => init(join(folder, 'file'), { language: 'python' })).toThrow(/is a file; name a folder/);
  expect(() => init(join(folder, 'file', 'below'), { language: 'python' })).toThrow(/^cannot write/);
  expect(() => init(folder, { language: 'pyhton' })).toThrow(/--language.*python/);
  expect(readdirSync(folder)).toEqual(['file']);
});
