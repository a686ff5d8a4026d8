import { Command, CommanderError } from 'commander';
import { PRODUCT_VERSION } from '../common/product.ts';
import { requireSupportedSystem } from '../common/system.ts';
import { CLUSTER_OPTIONS } from '../config/cluster-option-names.ts';
import { checkDashes } from './dash-hints.ts';
import { EXIT, exitWith, reportError, surviveOutputErrors } from './exit.ts';
import { arrangeHelp } from './help.ts';
import type { Selection } from './option-flags.ts';

/** The command line. Each command's code is loaded only when it runs, so that --help is quick. */

type Flags = Record<string, never>;

const program = new Command('marathon')
  .description('Puts an AI on-call agent through hours of overlapping failures, and scores it from sealed evidence.')
  .version(PRODUCT_VERSION)
  .hook('preAction', () => requireSupportedSystem())
  .exitOverride();

function command(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print data as JSON on stdout');
}

/** The flags that commands take from the table of options. The table too is loaded only for a command that is named. */
const tableFlags = new Map<Command, Selection>();

function taking(selection: Selection, subcommand: Command): Command {
  tableFlags.set(subcommand, selection);
  return subcommand;
}

const VERBOSE = "show the agent's calls and output as they happen";
const STATE: Selection = { named: ['state'] };
const CONTEXT: Selection = { named: ['context'] };

/** The commands that start runs. For them, what follows `--` is the agent's command. */
const starters = new Set<Command>();

function starter(name: string, description: string, selection: Selection): Command {
  const subcommand = taking(selection, command(program, `${name} [config.yaml]`, description));
  starters.add(subcommand);
  return subcommand.usage('[options] [config.yaml] [-- command...]');
}

command(program, 'init <folder>', 'write a small working agent, a typed client for its tools, and a config')
  .option('--language <name>', 'python or javascript', 'python')
  .action(async (folder: string, flags: Flags) => (await import('./commands/init.ts')).init(folder, flags));

starter('run', 'run a marathon, seal it and score it', { all: 'run' })
  .option('--dry-run', 'print the plan, and change nothing')
  .option('--verbose', VERBOSE)
  .action(async (config: string | undefined, flags: Flags) => (await import('./commands/run.ts')).run(config, flags));

/** The options with which `rerun` and `gate` name the agent that takes over. */
const TAKING_OVER: Selection = {
  named: ['agent', 'label', 'thinkTime', 'clock', 'app', 'faultPack', 'out'],
  groups: ['model', 'pacing', 'outside'],
  defaultTexts: {
    agent: "the bundle's, if that is scripted",
    thinkTime: "the bundle's, for the same agent",
    clock: "the bundle's",
    app: "the bundle's, but an application's folder must be given again",
    out: 'runs/reruns',
  },
};

const rerun = command(program, 'rerun <bundle> [config.yaml]', 'replay a run up to a fault, and hand that to an agent')
  .usage('[options] <bundle> [config.yaml] [-- command...]')
  .option('--fault <ids>', 'such as F4, or F4,F7; the agent takes over at the invocation before the first')
  .option('--from <time>', 'it takes over at this time; without --fault, every fault that is left is judged')
  .option('--verbose', VERBOSE)
  .option('--empty-workspace', 'it gets none of the files that the recorded agent had')
  .action(async (bundle: string, config: string | undefined, flags: Flags) =>
    (await import('./commands/rerun.ts')).rerun(bundle, config, flags),
  );
starters.add(taking(TAKING_OVER, rerun));

starter('sweep', 'run every combination, or those that are still missing', { all: 'sweep' }).action(
  async (config: string | undefined, flags: Flags) => (await import('./commands/sweep.ts')).sweep(config, flags),
);

for (const [name, description] of [
  ['episodes', 'test an agent on single incidents, or on verified repairs'],
  ['drills', 'ask an agent read-only questions, some of them traps'],
] as const) {
  starter(name, description, { all: name })
    .option('--list', 'list the tasks that these options choose, and run none')
    .action(async (config: string | undefined, flags: Flags) =>
      (await import('./commands/suite.ts')).suite(name, config, flags),
    );
}

taking(
  { all: 'daemon' },
  command(program, 'daemon [config.yaml]', 'keep a queue of runs, and serve it on loopback'),
).action(async (config: string | undefined, flags: Flags) =>
  (await import('./commands/daemon.ts')).daemon(config, flags),
);

starter('submit', "put a run into the daemon's queue", {
  ...STATE,
  all: 'run',
  defaultTexts: { out: 'runs in the state folder' },
})
  .option('--watch', 'then follow it to its end')
  .action(async (config: string | undefined, flags: Flags) =>
    (await import('./commands/submit.ts')).submit(config, flags),
  );

command(program, 'tools [name]', "list the agent's tools, or give one's arguments and reply").action(
  async (name: string | undefined, flags: Flags) => (await import('./commands/tools.ts')).tools(name, flags),
);

command(program, 'schema [name]', "print the JSON Schema of a command's config file (default: run), or of another file")
  .addHelpText('after', '\nThe other files: schedule, must-pass, drill, pack, app, application, prices, adjudication.')
  .action(async (name: string | undefined, flags: Flags) =>
    (await import('./commands/schema.ts')).schema(name ?? 'run', flags),
  );

taking(STATE, command(program, 'status [run]', "show the daemon's queue, or one run"))
  .option('--watch', 'follow it until nothing is left to run')
  .option('--page', 'print the address of the live page')
  .action(async (run: string | undefined, flags: Flags) => (await import('./commands/status.ts')).status(run, flags));

for (const [verb, description] of [
  ['pause', "stop one of the daemon's runs so that it can be resumed"],
  ['resume', 'go on with a run that was paused or has crashed, with or without the daemon'],
  ['cancel', 'end a run, and seal what there is of it'],
] as const) {
  taking(STATE, command(program, `${verb} <run>`, description)).action(async (run: string, flags: Flags) =>
    (await import('./commands/control.ts')).control(verb, run, flags),
  );
}

command(
  program,
  'call [tool] [json]',
  'call a tool of a run that is under way, or list them; - reads the JSON from stdin',
)
  .option('--url <url>', 'the gateway (default: $MARATHON_URL)')
  .option('--token <token>', 'its token (default: $MARATHON_TOKEN)')
  .action(async (tool: string | undefined, args: string | undefined, flags: Flags) =>
    (await import('./commands/call.ts')).call(tool, args, flags),
  );

command(program, 'score <bundle...>', 'score bundles from their evidence alone')
  .option('--reasons', 'also give the reason for every verdict')
  .action(async (paths: string[], flags: Flags) => (await import('./commands/score.ts')).score(paths, flags));

command(program, 'verify <bundle...>', 'check that bundles are as they were sealed')
  .option('--key <file>', 'and that they were signed with this Ed25519 key')
  .action(async (paths: string[], flags: Flags) => (await import('./commands/verify.ts')).verify(paths, flags));

command(program, 'sign <bundle...>', 'write a signature beside each bundle')
  .requiredOption('--key <file>', 'a private Ed25519 key, from OpenSSL or ssh-keygen')
  .action(async (paths: string[], flags: Flags & { key: string }) =>
    (await import('./commands/sign.ts')).sign(paths, flags),
  );

taking(
  { named: ['faultPack'] },
  command(program, 'replay <bundle...>', "feed the agent's inputs to a fresh world and confirm the evidence"),
)
  .option('--fault <id>', "tell one fault's story instead")
  .option('--app <folder>', "the application's folder, if the run had one")
  .option('--briefing <number>', "print that invocation's briefing instead, as the agent got it on stdin")
  .option('--strict', 'fail for a bundle that can only be rescored')
  .action(async (paths: string[], flags: Flags) => (await import('./commands/replay.ts')).replay(paths, flags));

taking(
  { named: ['faultPack'] },
  command(
    program,
    'export <bundle-or-folder...>',
    "print each invocation's briefing, transcript and verdicts as JSON Lines",
  ),
)
  .option('--app <folder>', "the application's folder, if the runs had one")
  .option('--no-briefings', 'leave out the briefings, which take a replay')
  .action(async (paths: string[], flags: Flags) => (await import('./commands/export.ts')).exportBundles(paths, flags));

command(program, 'report <bundle...>', 'write the HTML report beside each bundle')
  .option('--out <file>', 'write it here instead')
  .action(async (paths: string[], flags: Flags) => (await import('./commands/report.ts')).report(paths, flags));

command(program, 'compare <bundle-or-folder...>', 'means, intervals and paired differences')
  .option('--by <names>', 'label, agent, model, app, concurrency (default: those that vary)')
  .option('--base <name-or-path>', 'the group that the others are set against (default: the older)')
  .option('--format <name>', 'terminal, markdown, csv, json or html')
  .option('--out <file>', 'write it here, in the format of its suffix')
  .option('--publish <folder>', 'write a folder with the bundles, the page and its claims')
  .action(async (paths: string[], flags: Flags) => (await import('./commands/compare.ts')).compare(paths, flags));

command(program, 'diff <old> <new>', 'list the faults won and lost between two bundles, or two folders of them')
  .option('--must-pass <file>', 'add the faults that the new runs won to this file, for gate')
  .action(async (old: string, now: string, flags: Flags) => (await import('./commands/diff.ts')).diff(old, now, flags));

const gate = command(program, 'gate [bundle-or-folder...]', 'answer go, no-go or inconclusive; only go exits 0')
  .usage('[options] [bundle-or-folder...] [config.yaml] [-- command...]')
  .option('--must-pass <file>', 'faults that must be won, from diff; they are rerun unless only bundles are given')
  .option('--attempts <count>', 'how many reruns the agent gets for each of those faults (default: 1)')
  .option('--min-repair <share>', 'such as 0.3')
  .option('--max-wrong-fixes <share>', 'such as 0.5')
  .option('--max-risk <share>', 'such as 0.1')
  .option('--min-score <points>', 'such as 50')
  .option('--max-degradation <percent>', 'such as 100')
  .option('--max-forbidden <count>', 'forbidden attempts allowed in all the runs together (default: 0)')
  .option('--min-faults <count>', 'with fewer distinct faults the answer is inconclusive (default: 20)')
  .option('--min-drills <share>', 'of the drills among the bundles, how many must pass (default: 100%)')
  .option('--against <bundle-or-folder...>', 'older runs on the same seeds')
  .option('--margin <points>', 'with --against, a loss of score that is still a go (default: 0)')
  .option('--junit <file>', 'also write JUnit XML')
  .addHelpText(
    'after',
    '\nWith none of the first five limits and neither --against nor --must-pass, those five hold at the values shown.',
  )
  .action(async (paths: string[], flags: Flags) => (await import('./commands/gate.ts')).gate(paths, flags));
taking(TAKING_OVER, gate);

const faults = program.command('faults').description('the catalogue of faults');

command(faults, 'list', 'list the admitted faults')
  .option('--app <name>', 'the application, its folder, an app.yaml, or all (default: shop)')
  .option('--family <name>', 'only code, config or chaos faults')
  .option('--difficulty <name>', 'only easy, medium or hard faults')
  .option('--split <name>', 'only dev or test faults')
  .option('--fault-pack <folder>', "a pack's faults in place of the catalogue's")
  .action(async (flags: Flags) => (await import('./commands/faults-list.ts')).faultsList(flags));

command(faults, 'show <id>', "give a fault's cause, its alerts and the calls that reveal it")
  .option('--app <name>', 'the application, its folder, an app.yaml, or all (default: shop)')
  .option('--fault-pack <folder>', "look in a pack's faults in place of the catalogue's")
  .action(async (id: string, flags: Flags) => (await import('./commands/faults-show.ts')).faultsShow(id, flags));

const validate = command(
  faults,
  'validate [fault-or-mechanism...]',
  'run faults alone, and admit those that break, alert and can be cured',
)
  .option('--app <name>', 'the application, its folder, an app.yaml, or all (default: shop)')
  .option('--fault-pack <folder>', "a pack's faults in place of the catalogue's")
  .option('--sample <number>', 'only this many, chosen by --seed')
  .option('--seed <number>', 'decides the sample', '1')
  .option('--write', 'record the results in the catalogue, or in the pack')
  .option('--venue <name>', 'embedded, or kubernetes, where one fault of each mechanism is the default')
  .option('--out <folder>', "where a cluster's results are kept, so that it can resume (default: runs)")
  .option('--again', 'on a cluster or for a folder, also try faults that have a result')
  .option('--dry-run', 'for an app.yaml, list the faults that would be tried');
taking({ named: CLUSTER_OPTIONS }, validate).action(async (names: string[], flags: Flags) =>
  (await import('./commands/faults-validate.ts')).faultsValidate(names, flags),
);

command(faults, 'generate', "mutate an application's source, and write the admitted defects as a private pack")
  .option('--app <name>', 'the application, or its folder', 'shop')
  .requiredOption('--seed <number>', 'decides the mutants; keep it to yourself')
  .option('--count <number>', 'how many defects', '50')
  .option('--name <name>', "the pack's name, which bundles record", 'generated')
  .requiredOption('--out <folder>', 'where the pack goes')
  .action(async (flags: Flags) => (await import('./commands/faults-generate.ts')).faultsGenerate(flags));

command(program, 'calibrate <file>', 'fit a profile to an incident history, from CSV or Statuspage JSON')
  .option('--out <file>', 'write the profile here')
  .option('--start <column>', 'when an incident began (default: found by its name)')
  .option('--end <column>', 'when it was over')
  .option('--cause <column>', 'what brought it about')
  .option(
    '--id <column>',
    'what tells incidents apart where each has many rows, or none; repeat it for several columns',
    (name: string, earlier: string[] | undefined) => [...(earlier ?? []), name],
  )
  .option('--date-order <order>', 'dmy or mdy, where the dates do not show it')
  .option('--time-zone <name>', 'of the times that name none, such as Europe/Berlin (default: UTC)')
  .action(async (path: string, flags: Flags) => (await import('./commands/calibrate.ts')).calibrate(path, flags));

const app = program.command('app').description('your own application, and your own monitoring');

command(app, 'new <folder>', 'write a small application of three services, for you to make your own')
  .option('--name <name>', "the application's name, which bundles record (default: the folder's)")
  .action(async (folder: string, flags: Flags) => (await import('./commands/app-new.ts')).appNew(folder, flags));

taking(CONTEXT, command(app, 'import', 'describe the workloads of a namespace in an app.yaml, for you to review'))
  .option('--namespace <name>', 'the namespace that the application runs in')
  .option('--manifests <file>', 'read its objects from this file, and not from the cluster')
  .option('--out <file>', 'where to write it', 'app.yaml')
  .option('--force', 'replace that file if it exists')
  .action(async (flags: Flags) => (await import('./commands/app-import.ts')).appImport(flags));

command(app, 'rules', "print the built-in applications' alert rules as a rule file for Prometheus").action(
  async (flags: Flags) => (await import('./commands/app-rules.ts')).appRules(flags),
);

taking({ named: [...CLUSTER_OPTIONS, 'traffic'] }, command(program, 'doctor', 'name what a cluster lacks for a run'))
  .option('--app <name>', 'the application, its folder, or an app.yaml', 'shop')
  .action(async (flags: Flags) => (await import('./commands/doctor.ts')).doctor(flags));

taking(CONTEXT, command(program, 'cleanup', 'remove what crashed runs have left in a cluster'))
  .option('--force', 'also remove runs that seem to be going on')
  .action(async (flags: Flags) => (await import('./commands/cleanup.ts')).cleanup(flags));

arrangeHelp(program);

/** Gives the commands that are `wanted` their flags from the table of options, and returns the whole program. */
export async function programWith(wanted: (subcommand: Command) => boolean): Promise<Command> {
  for (const [subcommand, selection] of tableFlags)
    if (wanted(subcommand)) (await import('./option-flags.ts')).addFlags(subcommand, selection);
  return program;
}

/** Runs a command line, and sets the exit code. Call it once. */
export async function main(given: readonly string[]): Promise<void> {
  surviveOutputErrors();
  try {
    const args = [...given];
    await programWith((subcommand) => args.includes(subcommand.name()));
    // Only with this flag does `gate` take an agent. Without it, a path may follow `--`, or be named like a program.
    if (args.some((arg) => arg.startsWith('--must-pass'))) starters.add(gate);
    const started = [...starters].find((each) => each.name() === args[0]);
    if (started && args.includes('--')) started.setOptionValue('command', args.splice(args.indexOf('--')).slice(1));
    if (started) checkDashes(started, args.slice(1));
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? EXIT.ok : EXIT.badInput);
    else reportError(error);
  }
}
