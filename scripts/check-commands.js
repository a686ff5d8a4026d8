/** Fails if the tests left a command of `marathon` untried. It takes the file that they wrote as $COMMANDS_FILE. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/marathon.js', import.meta.url));

function commandsUnder(words) {
  const help = execFileSync(process.execPath, [BIN, ...words, '--help'], { encoding: 'utf8' });
  const sections = help.split('\n\n').filter((section) => !/^(Usage|Options|Examples):/.test(section));
  const listed = [...sections.join('\n').matchAll(/^ {2}([a-z-]+)(.*)/gm)];
  return listed
    .filter(([, name]) => name !== 'help')
    .flatMap(([, name, rest]) =>
      rest.startsWith(' <command>') ? commandsUnder([...words, name]) : [[...words, name].join(' ')],
    );
}

const tried = readFileSync(process.argv[2], 'utf8').split('\n');
const commands = commandsUnder([]);
const untried = commands.filter((command) => !tried.some((line) => `${line} `.startsWith(`${command} `)));
if (commands.length === 0 || untried.length > 0) {
  console.error(`No test of this run got past the arguments of: marathon ${untried.join(', ')}`);
  process.exit(1);
}
console.log(`The tests ran all ${commands.length} commands.`);
