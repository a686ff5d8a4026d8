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

/** For `run`, what follows `--` is the agent's command. */
const argv = [...process.argv];
const agentCommand = argv[2] === 'run' && argv.includes('--') ? argv.splice(argv.indexOf('--')).slice(1) : undefined;

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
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
  .option(
    '--agent <name>',
    'noop, random, runbook, oracle; react, plain, guided, triage, rag; claude-code, codex; command, webhook, external',
  )
  .option('--label <text>', 'a name for this run, kept in its bundle')
  .option('--seed <number>', 'decides the schedule and the traffic (default: 1)')
  .option('--schedule <preset-or-file>', 'marathon, short or a YAML file (default: marathon)')
  .option('--faults <number>', 'how many faults to inject')
  .option('--duration <time>', 'the length of the run, such as 6h')
  .option('--concurrency <number>', 'keep about this many faults active at once')
  .option('--cadence <time>', 'how often the agent is invoked (default: 120s)')
  .option('--budget <time>', 'how long an invocation may take (default: 110s)')
  .option('--clock <kind>', 'virtual or real (default: virtual)')
  .option('--think-time <time>', 'what a tool call costs, or "measured" (default: measured; 1s for scripted agents)')
  .option('--out <folder>', 'where the bundle goes (default: runs)')
  .option('--baseline <bundle>', 'the same run by the agent noop, against which degradation is measured')
  .option('--venue <name>', 'embedded or kubernetes (default: embedded)');
onCluster(run.usage('[options] [config.yaml] [-- command...]').optionsGroup('On a cluster:'));
run
  .optionsGroup('With a model:')
  .option('--model <provider/name>', 'openai/NAME or anthropic/NAME')
  .option('--base-url <url>', 'another server with the same API, such as http://localhost:11434/v1')
  .option('--api <name>', 'for openai/: responses, or chat (the default with --base-url)')
  .option('--prompt <file>', "takes the place of the agent's system prompt")
  .option('--model-option <name=value>', 'a field of each request, such as temperature=0; may be repeated', repeated)
  .option('--context-budget <tokens>', 'the most that a prompt may take (default: 48000)')
  .option('--prices <file>', 'your own price table')
  .option('--max-cost <dollars>', 'stop and seal the run at this cost')
  .option('--request-timeout <time>', 'for each request (default: 2m)')
  .option('--retries <number>', 'for each request (default: 8)')
  .option('--back-off <time>', 'before the first retry; it then doubles (default: 1s)')
  .option('--min-interval <time>', 'between requests')
  .option('--rate-limit <number>', 'requests a minute')
  .option('--cool-down <time>', 'after several failures in a row (default: 1m)')
  .option('--cool-down-after <number>', 'that many failures (default: 3)')
  .optionsGroup('With an outside agent:')
  .option(
    '--agent-env <name[=value]>',
    "a variable for the agent's process, redacted everywhere; may be repeated",
    repeated,
  )
  .option('--isolation <kind>', 'bubblewrap or none (default: bubblewrap where it works)')
  .option('--url <url>', 'of the webhook')
  .action(async (config: string | undefined, flags: Flags) =>
    (await import('./commands/run.ts')).run(config, { ...flags, ...(agentCommand && { command: agentCommand }) }),
  );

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
