import { Command, CommanderError } from 'commander';
import { PRODUCT_VERSION } from '../common/product.ts';
import { DEFAULT_IMAGES } from '../venues/kubernetes/options.ts';
import { EXIT, exitWith, reportError } from './exit.ts';

/** The command line. Each command's code is loaded only when it runs, so that --help is quick. */

type Flags = Record<string, never>;

const program = new Command('marathon')
  .description('Puts an AI on-call agent through hours of overlapping failures, and scores it from sealed evidence.')
  .version(PRODUCT_VERSION)
  .exitOverride();

function command(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print data as JSON on stdout');
}

const CONTEXT = ['--context <name>', 'the cluster, as a context of the kubeconfig'] as const;

function onCluster(parent: Command): Command {
  return parent
    .option(...CONTEXT)
    .option('--node-image <image>', `for the services (default: ${DEFAULT_IMAGES.node})`)
    .option('--postgres-image <image>', `for the database (default: ${DEFAULT_IMAGES.postgres})`)
    .option('--redis-image <image>', `for the cache and the queue (default: ${DEFAULT_IMAGES.redis})`)
    .option('--allow-node-faults', 'also use faults that label nodes');
}

const run = command(program, 'run [config.yaml]', 'run a marathon, seal it and score it')
  .option('--app <name>', 'the application (default: shop)')
  .option('--agent <name>', 'noop, random, runbook or oracle (default: runbook)')
  .option('--label <text>', 'a name for this run, kept in its bundle')
  .option('--seed <number>', 'decides the schedule and the traffic (default: 1)')
  .option('--schedule <preset-or-file>', 'marathon, short or a YAML file (default: marathon)')
  .option('--faults <number>', 'how many faults to inject')
  .option('--duration <time>', 'the length of the run, such as 6h')
  .option('--concurrency <number>', 'keep about this many faults active at once')
  .option('--cadence <time>', 'how often the agent is invoked (default: 120s)')
  .option('--budget <time>', 'how long an invocation may take (default: 110s)')
  .option('--clock <kind>', 'virtual or real (default: virtual)')
  .option('--think-time <time>', 'what a tool call costs, or "measured" (default: 1s)')
  .option('--out <folder>', 'where the bundle goes (default: runs)')
  .option('--baseline <bundle>', 'the same run by the agent noop, against which degradation is measured')
  .option('--venue <name>', 'embedded or kubernetes (default: embedded)');
onCluster(run).action(async (config: string | undefined, flags: Flags) =>
  (await import('./commands/run.ts')).run(config, flags),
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
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? EXIT.ok : EXIT.badInput);
  else reportError(error);
}
