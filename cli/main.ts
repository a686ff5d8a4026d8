import { Command, CommanderError } from 'commander';
import { PRODUCT_VERSION } from '../common/product.ts';
import { EXIT, exitWith, reportError } from './exit.ts';
import { CONTEXT, onCluster, STATE, withRunFlags } from './run-flags.ts';

/** The command line. Each command's code is loaded only when it runs, so that --help is quick. */

type Flags = Record<string, never>;

const program = new Command('marathon')
  .description('Puts an AI on-call agent through hours of overlapping failures, and scores it from sealed evidence.')
  .version(PRODUCT_VERSION)
  .exitOverride();

function command(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print data as JSON on stdout');
}

/** For the commands that start runs, what follows `--` is the agent's command. */
const argv = [...process.argv];
const agentCommand =
  ['run', 'submit', 'sweep'].includes(argv[2] ?? '') && argv.includes('--')
    ? argv.splice(argv.indexOf('--')).slice(1)
    : undefined;

function withCommand(flags: Flags): Record<string, unknown> {
  return { ...flags, ...(agentCommand && { command: agentCommand }) };
}

withRunFlags(command(program, 'run [config.yaml]', 'run a marathon, seal it and score it'), 'run', 'runs').action(
  async (config: string | undefined, flags: Flags) =>
    (await import('./commands/run.ts')).run(config, withCommand(flags)),
);

const sweep = command(program, 'sweep [config.yaml]', 'run every combination, or those that are still missing')
  .option('--agents <names>', 'such as runbook,oracle; an entry may also be a config file that describes one agent')
  .option('--models <names>', 'for the agents that take one')
  .option('--apps <names>', 'the applications')
  .option('--seeds <numbers>', 'such as 1-5 or 1,3,8')
  .option('--repeats <number>', 'runs of each cell (default: 1)')
  .option('--estimate', 'price the sweep from a small pilot, which the sweep then goes on from')
  .option('--executor <name>', 'local, daemon or kubernetes (default: local)')
  .option('--parallel <number>', 'how many runs at once (default: one for each core)')
  .option('--worker-image <image>', 'for the kubernetes executor (default: $MARATHON_WORKER_IMAGE)')
  .option(...STATE);
withRunFlags(sweep, 'sweep', 'runs/sweep').action(async (config: string | undefined, flags: Flags) =>
  (await import('./commands/sweep.ts')).sweep(config, withCommand(flags)),
);

command(program, 'daemon [config.yaml]', 'keep a queue of runs, and serve it on loopback')
  .option(...STATE)
  .option('--port <number>', '0 takes any that is free (default: 7420)')
  .option('--parallel <number>', 'how many runs at once (default: one for each core)')
  .action(async (config: string | undefined, flags: Flags) =>
    (await import('./commands/daemon.ts')).daemon(config, flags),
  );

const submit = command(program, 'submit [config.yaml]', "put a run into the daemon's queue")
  .option(...STATE)
  .option('--watch', 'then follow it to its end');
withRunFlags(submit, 'run', 'runs in the state folder').action(async (config: string | undefined, flags: Flags) =>
  (await import('./commands/submit.ts')).submit(config, withCommand(flags)),
);

command(program, 'status [run]', "show the daemon's queue, or one run")
  .option(...STATE)
  .option('--watch', 'follow it until nothing is left to run')
  .action(async (run: string | undefined, flags: Flags) => (await import('./commands/status.ts')).status(run, flags));

for (const [verb, description] of [
  ['pause', "stop one of the daemon's runs so that it can be resumed"],
  ['resume', 'go on with a run that was paused or has crashed, with or without the daemon'],
  ['cancel', 'end a run, and seal what there is of it'],
] as const) {
  command(program, `${verb} <run>`, description)
    .option(...STATE)
    .action(async (run: string, flags: Flags) => (await import('./commands/steer.ts')).steer(verb, run, flags));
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

command(program, 'verify <bundle...>', 'check that bundles are as they were sealed').action(
  async (paths: string[], flags: Flags) => (await import('./commands/verify.ts')).verify(paths, flags),
);

command(program, 'replay <bundle...>', "feed the agent's inputs to a fresh world and confirm the evidence").action(
  async (paths: string[], flags: Flags) => (await import('./commands/replay.ts')).replay(paths, flags),
);

const faults = program.command('faults').description('the catalogue of faults');

command(faults, 'list', 'list the admitted faults')
  .option('--app <name>', 'the application', 'shop')
  .option('--family <name>', 'only code, config or chaos faults')
  .action(async (flags: Flags) => (await import('./commands/faults-list.ts')).faultsList(flags));

const validate = command(
  faults,
  'validate [fault-or-mechanism...]',
  'run faults alone, and admit those that break, alert and can be cured',
)
  .option('--app <name>', 'the application', 'shop')
  .option('--sample <number>', 'only this many, chosen by --seed')
  .option('--seed <number>', 'decides the sample', '1')
  .option('--write', 'record the results in the catalogue')
  .option('--venue <name>', 'embedded, or kubernetes, where one fault of each mechanism is the default', 'embedded')
  .option('--out <folder>', "where a cluster's results are kept, so that it can resume (default: runs)")
  .option('--again', 'on a cluster, also try faults that have a result');
onCluster(validate).action(async (names: string[], flags: Flags) =>
  (await import('./commands/faults-validate.ts')).faultsValidate(names, flags),
);

onCluster(command(program, 'doctor', 'name what a cluster lacks for a run'))
  .option('--app <name>', 'the application', 'shop')
  .action(async (flags: Flags) => (await import('./commands/doctor.ts')).doctor(flags));

command(program, 'cleanup', 'remove what crashed runs have left in a cluster')
  .option(...CONTEXT)
  .option('--force', 'also remove runs that seem to be going on')
  .action(async (flags: Flags) => (await import('./commands/cleanup.ts')).cleanup(flags));

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync(argv);
} catch (error) {
  if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? EXIT.ok : EXIT.badInput);
  else reportError(error);
}
