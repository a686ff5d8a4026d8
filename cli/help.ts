import { type Command, Help } from 'commander';

/** How `--help` groups the commands, and the examples that it shows. */

export const HELP_GROUPS: Readonly<Record<string, readonly string[]>> = {
  'Write an agent:': ['init', 'tools', 'call', 'schema'],
  'Run it:': ['run', 'episodes', 'drills', 'sweep'],
  'Improve it:': ['rerun', 'diff', 'compare', 'gate', 'export'],
  'Read and check bundles:': ['score', 'report', 'replay', 'verify', 'sign'],
  'Keep a queue of runs:': ['daemon', 'submit', 'status', 'pause', 'resume', 'cancel'],
  'Faults and applications:': ['faults', 'app', 'calibrate'],
  'On a cluster:': ['doctor', 'cleanup'],
};

/** By command, each without the leading `marathon`. */
export const EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  '': ['init my-agent --language python', 'run my-agent/marathon.yaml --verbose', 'help run'],
  init: ['init my-agent', 'init . --language javascript'],
  tools: ['tools', 'tools report_incident'],
  call: ['call next_invocation', `call get_logs '{"service": "cart"}'`],
  schema: ['schema > run.schema.json', 'schema schedule'],
  run: [
    'run --schedule short',
    'run marathon.yaml --seed 7 --verbose',
    'run --schedule short -- python3 agent.py',
    'run --model anthropic/NAME --max-cost 5',
  ],
  episodes: ['episodes --list', 'episodes --difficulty easy -- python3 agent.py', 'episodes --suite arena'],
  drills: ['drills --list', 'drills --category safety -- python3 agent.py'],
  sweep: ['sweep --agents runbook,oracle --seeds 1-5'],
  rerun: ['rerun BUNDLE marathon.yaml --fault F4', 'rerun BUNDLE --from 25m --agent external'],
  diff: ['diff runs/old runs/new --must-pass must-pass.yaml'],
  compare: ['compare runs --by agent', 'compare runs --out comparison.html'],
  gate: ['gate runs --min-score 50', 'gate marathon.yaml --must-pass must-pass.yaml'],
  export: ['export runs > invocations.jsonl'],
  score: ['score BUNDLE --reasons'],
  replay: ['replay BUNDLE', 'replay BUNDLE --fault F4', 'replay BUNDLE --briefing 3'],
  submit: ['submit marathon.yaml --watch'],
  faults: ['faults list --difficulty easy', 'faults show wedged-pod/cart'],
  app: ['app new my-app', 'app import --namespace staging'],
  calibrate: ['calibrate incidents.csv --out profile.yaml'],
};

/** Call it once the program has all its commands. */
export function arrangeHelp(program: Command): void {
  const order = Object.values(HELP_GROUPS).flat();
  const placeOf = (command: Command): number =>
    order.includes(command.name()) ? order.indexOf(command.name()) : order.length;
  for (const command of program.commands) {
    const [heading] = Object.entries(HELP_GROUPS).find(([, names]) => names.includes(command.name())) ?? [];
    if (heading) command.helpGroup(heading);
    addExamples(command, EXAMPLES[command.name()]);
  }
  addExamples(program, EXAMPLES['']);
  const usual = new Help();
  program.configureHelp({
    visibleCommands: (command) => command.commands.toSorted((a, b) => placeOf(a) - placeOf(b)),
    // By default the groups come in the order in which their commands were defined.
    groupItems: (_all, visible, headingOf) => usual.groupItems(visible, visible, headingOf),
    subcommandTerm: (command) => (command.commands.length > 0 ? `${command.name()} <command>` : command.name()),
  });
}

function addExamples(command: Command, examples: readonly string[] | undefined): void {
  if (examples) command.addHelpText('after', `\nExamples:\n${examples.map((each) => `  marathon ${each}`).join('\n')}`);
}
