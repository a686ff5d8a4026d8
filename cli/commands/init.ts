import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { javascriptClient } from '../../agent-runtime/clients/javascript.ts';
import { pythonClient } from '../../agent-runtime/clients/python.ts';
import { agentTemplate } from '../../agent-runtime/clients/source-text.ts';
import { isDiskFull } from '../../common/disk.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import { choice } from '../../config/fields.ts';
import { configFileSchema } from '../../config/option-text.ts';
import { checkedFlags } from '../../config/problems.ts';
import { printJson, printLines } from '../exit.ts';
import { shellWord } from '../shell-word.ts';

const CONFIG = 'marathon.yaml';
const CONFIG_SCHEMA = 'marathon.schema.json';

const flagsSchema = z.object({ language: choice(['python', 'javascript']), json: z.boolean().optional() });

/** An agent's command, and its files by name. */
interface Starter {
  command: [program: string, script: string];
  files: Record<string, string>;
}

/** Writes whichever of a starter agent's files the folder lacks. */
export function init(folder: string, flags: unknown): void {
  const { language, json } = checkedFlags(flagsSchema, flags);
  if (folder.trim() === '') throw new InputError('name the folder for the agent; . is the current one');
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw new InputError(`${folder} is a file; name a folder`);
  const { command, files } = language === 'python' ? pythonStarter() : javascriptStarter(folder);
  const all = Object.entries({
    ...files,
    [CONFIG]: agentTemplate(CONFIG).replace('COMMAND', command.join(', ')),
    [CONFIG_SCHEMA]: `${JSON.stringify(configFileSchema('run'), null, 2)}\n`,
  });
  const written: string[] = [];
  const kept: string[] = [];
  for (const [name, content] of all) (create(folder, name, content) ? written : kept).push(name);
  if (json) return printJson({ folder, language, written, kept });
  printLines([
    written.length > 0 ? `Wrote ${written.join(', ')} in ${folder}.` : `Wrote nothing in ${folder}.`,
    ...(kept.length > 0 ? [`Kept what was there already: ${kept.join(', ')}.`] : []),
    '',
    ...(resolve(folder) === process.cwd() ? [] : [`  cd ${shellWord(folder)}`]),
    `  marathon run ${CONFIG}${kept.includes(CONFIG) ? ` -- ${command.join(' ')}` : ''}`,
  ]);
}

function pythonStarter(): Starter {
  return {
    command: ['python3', 'agent.py'],
    files: { 'agent.py': agentTemplate('agent.py'), 'marathon_client.py': pythonClient() },
  };
}

/** The agent is an ES module, so beside a package.json that does not say so, its name ends in .mjs. */
function javascriptStarter(folder: string): Starter {
  const manifest = join(folder, 'package.json');
  const isNew = !existsSync(manifest);
  const script = isNew || declaresModules(manifest) ? 'agent.js' : 'agent.mjs';
  return {
    command: ['node', script],
    files: {
      [script]: agentTemplate('agent.js'),
      'marathon-client.mjs': javascriptClient(),
      ...(isNew && { 'package.json': '{\n  "private": true,\n  "type": "module"\n}\n' }),
    },
  };
}

function declaresModules(manifest: string): boolean {
  try {
    return Object(JSON.parse(readFileSync(manifest, 'utf8'))).type === 'module';
  } catch {
    return false;
  }
}

/** Returns false, and writes nothing, if the name is taken, even by a link that leads nowhere. */
function create(folder: string, name: string, content: string): boolean {
  const path = join(folder, name);
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') return false;
    throw isDiskFull(error) ? error : new InputError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
