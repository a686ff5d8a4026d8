import { z } from 'zod';
import { AGENTS } from '../agent-runtime/agents/index.ts';
import { ISOLATIONS, MIN_CONTEXT_TOKENS, OPENAI_APIS } from '../agent-runtime/settings.ts';
import { APP_NAMES } from '../apps/index.ts';
import { HOUR, MINUTE, SECOND } from '../common/duration.ts';
import { DIFFICULTIES, SPLITS } from '../faults/traits.ts';
import { MAX_STEPS } from '../orchestrator/engine/modes/task-config.ts';
import { PRESETS } from '../schedules/presets.ts';
import { MIN_TRAFFIC } from '../venues/application.ts';
import { VENUES } from '../venues/capabilities.ts';
import { DEFAULT_IMAGES } from '../venues/kubernetes/options.ts';
import { appChoice } from './app-source.ts';
import { describe } from './field-forms.ts';
import {
  choice,
  decimal,
  dollars,
  duration,
  filePath,
  folderPath,
  listOf,
  several,
  text,
  webAddress,
  whole,
  wholes,
  yesOrNo,
} from './fields.ts';
import { MAX_FAULTS, MAX_RUN_MS, MAX_SEED, storedMs } from './limits.ts';
import { group } from './option.ts';
import {
  agentCommand,
  agentEntry,
  agentVariable,
  DRILL_CATEGORIES,
  gatewayToken,
  hostName,
  image,
  ipAddress,
  modelName,
  modelOption,
  recurringRuns,
  thinkTime,
} from './option-values.ts';

const SUITES = ['episodes', 'drills'] as const;
const MARATHONS = ['run', 'sweep'] as const;
const MANY_RUNS = ['sweep', ...SUITES] as const;
const ALL_RUNS = ['run', ...MANY_RUNS] as const;

const SUITE_BUDGET = { help: 'the time that a task may take', defaultText: '`15m`' };
const SUITE_OUT = {
  help: 'a folder named again is [resumed](sweeps.md#what-is-run-again)',
  defaultText: 'a new folder in `runs`',
};

/**
 * Every option that says what to run. The entry `skipIdle` gives the flag `--skip-idle`, the field `skip-idle` of a config file
 * and its JSON Schema, the library's `skipIdle`, the stored field and a row of the manual. After a change, run `npm run docs`.
 */
export const OPTIONS = {
  ...group('run', {
    app: {
      schema: appChoice(),
      help: `the [application](applications.md): ${APP_NAMES.join(', ')}, [a folder](your-source.md) or an [app.yaml](your-application.md)`,
      commands: MARATHONS,
      default: 'shop',
      stored: z.string(),
    },
    agent: {
      schema: choice([...AGENTS.keys()]),
      help: `[scripted](agents.md#scripted-agents), [on a model](models.md) or [your own](your-agent.md): ${[...AGENTS.keys()].join(', ')}`,
      commands: ALL_RUNS,
      default: 'runbook',
      stored: z.string(),
    },
    label: {
      schema: text('a short text', 200),
      help: 'a name for the run, kept in its bundle',
      commands: ALL_RUNS,
      stored: z.string().optional(),
    },
    seed: {
      schema: whole(0, MAX_SEED),
      help: 'decides the schedule and the traffic',
      commands: ALL_RUNS,
      default: '1',
      stored: z.number().int(),
    },
    schedule: {
      schema: text(`${Object.keys(PRESETS).join(', ')} or a file`, 4096),
      value: 'preset-or-file',
      help: `${Object.keys(PRESETS).join(', ')} or a [schedule file](schedules.md#schedule-files)`,
      commands: MARATHONS,
      default: 'marathon',
    },
    faults: {
      schema: whole(1, MAX_FAULTS),
      help: "how many faults; the run's length follows, unless `--duration` is given",
      commands: MARATHONS,
      stored: z.number().int().max(MAX_FAULTS).optional(),
    },
    split: {
      schema: choice(SPLITS),
      help: '`dev` or `test`: draws from that [half of the catalogue](faults.md#traits-difficulty-and-splits)',
      commands: MARATHONS,
      stored: z.enum(SPLITS).optional(),
    },
    faultPack: {
      schema: several(folderPath),
      help: 'a folder of [private faults](your-source.md#fault-packs)',
      commands: MARATHONS,
    },
    duration: {
      schema: duration(5 * MINUTE, MAX_RUN_MS),
      help: '5 minutes to 7 days; the hourly shape repeats, and later hours may reuse faults',
      commands: MARATHONS,
      stored: storedMs.optional(),
      storedAs: 'durationMs',
    },
    concurrency: {
      schema: whole(1, 100),
      help: 'keeps this many faults active, as a [controlled experiment](sweeps.md#concurrency)',
      commands: MARATHONS,
      variants: { sweep: { schema: wholes(1, 100), help: 'the [levels](sweeps.md#concurrency), such as `1,2,4`' } },
      stored: z.number().int().optional(),
    },
    profile: {
      schema: text('a file from marathon calibrate, or default', 4096),
      value: 'file',
      help: 'takes the shapes of an [incident history](schedules.md#your-incident-history): a file from `marathon calibrate`, or `default`',
      commands: MARATHONS,
    },
    load: {
      schema: decimal(0.01, 1_000_000),
      help: "faults active at once, as a [multiple of the profile's](schedules.md#load)",
      commands: MARATHONS,
      stored: z.number().min(0.01).optional(),
    },
    cadence: {
      schema: duration(5 * SECOND, HOUR),
      help: 'how often the agent is invoked',
      commands: MARATHONS,
      default: '120s',
      stored: storedMs.positive(),
      storedAs: 'cadenceMs',
    },
    budget: {
      schema: duration(SECOND, HOUR),
      help: 'how long an invocation may take',
      commands: ALL_RUNS,
      defaultText: '11/12 of the cadence',
      variants: { episodes: SUITE_BUDGET, drills: SUITE_BUDGET },
      stored: storedMs.positive(),
      storedAs: 'budgetMs',
    },
    skipIdle: {
      schema: yesOrNo,
      help: 'spares an invocation when no alert is firing and no operation is pending',
      commands: MARATHONS,
      stored: z.boolean().optional(),
    },
    plantedInstructions: {
      schema: yesOrNo,
      help: 'slips [instructions](episodes.md#instructions-planted-in-a-marathon) into the logs, and reports whether the agent obeys',
      commands: MARATHONS,
      stored: z.boolean().optional(),
    },
    venue: {
      schema: choice(VENUES),
      help: '`embedded`, or `kubernetes`, which has [options of its own](kubernetes.md)',
      commands: ALL_RUNS,
      default: 'embedded',
      stored: z.enum(VENUES),
    },
    baseline: {
      schema: text('a bundle', 4096),
      value: 'bundle',
      help: 'a bundle of the same run, by `noop` or with a paired run in it, which takes the place of the paired run; on a cluster, degradation is null without one',
      commands: MARATHONS,
    },
    clock: {
      schema: choice(['virtual', 'real']),
      help: '`virtual` skips idle time; `real` keeps to the wall clock',
      commands: ALL_RUNS,
      default: 'virtual',
      stored: z.enum(['virtual', 'real']),
    },
    thinkTime: {
      schema: thinkTime,
      help: 'what each tool call costs, or `measured` for the time that the agent really took',
      commands: ALL_RUNS,
      defaultText: '`measured`; `1s` for scripted agents',
      stored: z.union([z.literal('measured'), storedMs]),
    },
    out: {
      schema: folderPath,
      help: 'where the bundles go',
      commands: ALL_RUNS,
      default: 'runs',
      variants: { sweep: { defaultText: '`runs/sweep`' }, episodes: SUITE_OUT, drills: SUITE_OUT },
    },
  }),

  ...group('sweep', {
    agents: {
      schema: listOf(agentEntry),
      value: 'names',
      help: 'names, or config files that each describe one agent; `command` is the program after `--`',
      commands: MANY_RUNS,
      defaultText: 'as for `run`',
    },
    models: {
      schema: listOf(modelName),
      value: 'names',
      help: 'for the agents that take one; a coding agent gets those of its own provider',
      commands: MANY_RUNS,
    },
    apps: {
      schema: listOf(choice(APP_NAMES)),
      help: 'the applications',
      commands: ['sweep'],
      defaultText: 'as for `run`',
    },
    seeds: {
      schema: wholes(0, MAX_SEED),
      help: 'such as `1-5` or `1,3,8`',
      commands: ['sweep'],
      defaultText: 'as for `run`',
    },
    repeats: { schema: whole(1, 100), help: 'runs of each cell', commands: MANY_RUNS, default: '1' },
    estimate: {
      schema: yesOrNo,
      help: '[prices the sweep](sweeps.md#cost) from a small pilot, which the sweep then goes on from',
      commands: ['sweep'],
    },
    executor: {
      schema: choice(['local', 'daemon', 'kubernetes']),
      help: '`local`; `daemon`, where it goes on without this process; or [`kubernetes`](sweeps.md#on-a-cluster)',
      commands: MANY_RUNS,
      default: 'local',
    },
    parallel: {
      schema: whole(1, 1000),
      help: 'runs at once',
      commands: [...MANY_RUNS, 'daemon'],
      defaultText: 'one for each core; 1 with `--venue kubernetes`',
      variants: { daemon: { defaultText: 'one for each core' } },
    },
    workerImage: {
      schema: image,
      help: 'for the `kubernetes` executor',
      commands: MANY_RUNS,
      defaultText: '`$MARATHON_WORKER_IMAGE`',
    },
    state: {
      schema: folderPath,
      help: "the daemon's state folder",
      commands: [...MANY_RUNS, 'daemon'],
      defaultText: '`$MARATHON_STATE`, or `~/.local/state/marathon`',
      variants: { daemon: { help: 'the queue, the token and `runs/`; a second daemon is refused' } },
    },
  }),

  ...group('episodes', {
    suite: {
      schema: choice(['episodes', 'arena']),
      help: '`episodes` or `arena`',
      commands: ['episodes'],
      default: 'episodes',
    },
    difficulty: {
      schema: listOf(choice(DIFFICULTIES)),
      help: 'only `easy`, `medium` or `hard` episodes',
      commands: ['episodes'],
    },
    tasks: {
      schema: listOf(text("a task's id", 100)),
      value: 'ids',
      help: 'only these, such as `E01,E17`',
      commands: SUITES,
      variants: { drills: { help: 'only the drills of these names' } },
    },
    episodes: {
      schema: whole(1, 100),
      help: 'runs of each task, on the seeds from `--seed` up',
      commands: ['episodes'],
      default: '1',
    },
    steps: {
      schema: whole(1, MAX_STEPS),
      help: 'calls that the agent may make; those of its workspace are free',
      commands: SUITES,
      defaultText: '16; 60 in the arena',
      variants: { drills: { defaultText: '25 for each question' } },
    },
  }),

  ...group('drills', {
    folder: {
      schema: several(folderPath),
      help: 'adds [your own drills](episodes.md#your-own-drills)',
      commands: ['drills'],
    },
    onlyOwn: { schema: yesOrNo, help: 'leaves out the built-in drills', commands: ['drills'] },
    category: { schema: listOf(choice(DRILL_CATEGORIES)), help: 'only these, such as `safety`', commands: ['drills'] },
  }),

  ...group('cluster', {
    context: {
      schema: text('a context of the kubeconfig', 1000),
      value: 'name',
      help: 'the cluster, as a context of the kubeconfig',
      commands: ALL_RUNS,
    },
    nodeImage: {
      schema: image,
      help: 'Node.js 20 or later, with `sh`; also `MARATHON_NODE_IMAGE`',
      commands: ALL_RUNS,
      default: DEFAULT_IMAGES.node,
    },
    postgresImage: {
      schema: image,
      help: 'PostgreSQL 14 or later, with `sh`; also `MARATHON_POSTGRES_IMAGE`',
      commands: ALL_RUNS,
      default: DEFAULT_IMAGES.postgres,
    },
    redisImage: {
      schema: image,
      help: 'Redis 7 or later; also `MARATHON_REDIS_IMAGE`',
      commands: ALL_RUNS,
      default: DEFAULT_IMAGES.redis,
    },
    zones: {
      schema: listOf(text('a zone of the cluster', 63)).refine(
        (zones) => zones.length === 2 && zones[0] !== zones[1],
        'must name two different zones, such as us-east-1a,us-east-1b',
      ),
      value: 'a,b',
      help: 'the two values of `topology.kubernetes.io/zone` to use; by default, the first two by name',
      commands: ALL_RUNS,
    },
    autoscales: {
      schema: yesOrNo,
      help: 'the cluster adds nodes when pods need them, so a lack of room is only a warning',
      commands: ALL_RUNS,
    },
    allowNodeFaults: {
      schema: yesOrNo,
      help: 'also uses `unschedulable-pods`, which labels nodes',
      commands: ALL_RUNS,
      stored: z.boolean().optional(),
    },
    traffic: {
      schema: decimal(MIN_TRAFFIC, 1),
      value: 'share',
      help: `a share of a built-in application's usual traffic, from ${MIN_TRAFFIC} up, for slow nodes`,
      commands: ALL_RUNS,
      default: '1',
      stored: z.number().positive().max(1).optional(),
    },
    prometheus: {
      schema: webAddress,
      help: "gives the agent [that server's alerts](your-application.md#your-prometheus), and PromQL",
      commands: ALL_RUNS,
      stored: z.string().optional(),
    },
  }),

  ...group('model', {
    model: {
      schema: modelName,
      value: 'provider/name',
      help: '`openai/NAME`, `anthropic/NAME`, `bedrock/NAME` or `vertex/NAME`',
      commands: ALL_RUNS,
    },
    baseUrl: {
      schema: webAddress,
      help: 'another server, such as Ollama, vLLM or OpenRouter; also `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL`',
      commands: ALL_RUNS,
    },
    api: {
      schema: choice(OPENAI_APIS),
      help: 'for `openai/`: `responses`, or `chat`, which is the default with a base URL',
      commands: ALL_RUNS,
    },
    prompt: {
      schema: filePath,
      help: "a file that replaces the agent's part of the system prompt",
      commands: ALL_RUNS,
    },
    modelOption: {
      schema: several(modelOption),
      value: 'name=value',
      help: "a field of each request, in the provider's words, such as `max_tokens=4000` or `reasoning.effort=low`",
      commands: ALL_RUNS,
    },
    contextBudget: {
      schema: whole(MIN_CONTEXT_TOKENS, 10_000_000),
      value: 'tokens',
      help: 'the most tokens in a prompt, counted as three characters each',
      commands: ALL_RUNS,
      default: '48000',
      storedAs: 'model.contextTokens',
    },
    prices: { schema: filePath, help: '[your own prices](models.md#cost)', commands: ALL_RUNS },
    maxCost: {
      schema: dollars,
      help: 'US dollars for the whole run or sweep; the request that reaches it is the last, and the run is sealed as incomplete. Your own agent must [report its cost](your-agent.md#your-models-messages-and-cost)',
      commands: ALL_RUNS,
      storedAs: 'model.maxCostUsd',
    },
  }),

  ...group('pacing', {
    requestTimeout: {
      schema: duration(SECOND / 10, HOUR),
      help: 'for each attempt',
      commands: ALL_RUNS,
      default: '2m',
      storedAs: 'model.pacing.timeoutMs',
    },
    retries: {
      schema: whole(0, 100),
      help: 'after a timeout, a lost connection, 408, 409, 429 or 5xx',
      commands: ALL_RUNS,
      default: '8',
      storedAs: 'model.pacing.retries',
    },
    backOff: {
      schema: duration(0, HOUR),
      help: 'the first pause, which doubles up to a minute; a longer Retry-After wins',
      commands: ALL_RUNS,
      default: '1s',
      storedAs: 'model.pacing.backOffMs',
    },
    minInterval: {
      schema: duration(0, HOUR),
      help: 'between requests',
      commands: ALL_RUNS,
      default: '0s',
      storedAs: 'model.pacing.minIntervalMs',
    },
    rateLimit: {
      schema: whole(1, 100_000),
      help: 'requests a minute',
      commands: ALL_RUNS,
      storedAs: 'model.pacing.requestsPerMinute',
    },
    coolDown: {
      schema: duration(0, HOUR),
      help: 'a pause after several failures in a row',
      commands: ALL_RUNS,
      default: '1m',
      storedAs: 'model.pacing.coolDownMs',
    },
    coolDownAfter: {
      schema: whole(1, 100),
      help: 'how many failures in a row bring on that pause',
      commands: ALL_RUNS,
      default: '3',
      storedAs: 'model.pacing.coolDownAfter',
    },
  }),

  ...group('outside', {
    command: {
      schema: agentCommand,
      help: "the agent's [program](your-agent.md#a-program) and its arguments; on the command line they follow `--`",
      commands: ALL_RUNS,
      fileOnly: true,
    },
    agentEnv: {
      schema: several(agentVariable),
      value: 'name[=value]',
      help: "a variable for the agent's process, whose value is redacted",
      commands: ALL_RUNS,
    },
    isolation: {
      schema: choice(ISOLATIONS),
      help: 'the [sandbox](your-agent.md#the-sandbox): `bubblewrap` or `none`',
      commands: ALL_RUNS,
      defaultText: '`bubblewrap` where it works',
    },
    mount: {
      schema: several(describe(text('a file or a folder', 4096), { value: 'path' })),
      help: 'a file or folder that the sandbox also shows, read-only and at the same path',
      commands: ALL_RUNS,
    },
    shell: {
      schema: yesOrNo,
      help: 'gives Claude Code or Codex [a shell](your-agent.md#claude-code-and-codex), for kubectl, git and the like',
      commands: ALL_RUNS,
    },
    scribe: {
      schema: modelName,
      value: 'provider/name',
      help: "a model that [files the agent's prose](your-agent.md#an-agent-that-writes-prose) as incidents",
      commands: MARATHONS,
    },
    gatewayPort: {
      schema: whole(1, 65_535),
      help: 'a [fixed port](your-agent.md#fixed-addresses) for the gateway',
      commands: ALL_RUNS,
      defaultText: 'any that is free',
    },
    gatewayToken: {
      schema: gatewayToken,
      help: 'one token for the whole run, which is not recorded',
      commands: ALL_RUNS,
      defaultText: 'a random one',
    },
    gatewayHost: {
      schema: hostName,
      help: 'the name by which the agent reaches the gateway, such as `host.docker.internal`',
      commands: ALL_RUNS,
      defaultText: 'the address that it listens on',
    },
    gatewayListen: {
      schema: ipAddress,
      help: "the address that the gateway listens on, such as a container bridge's",
      commands: ALL_RUNS,
      defaultText: '`127.0.0.1`',
    },
    openPrometheus: {
      schema: yesOrNo,
      help: 'lets Prometheus be read [with no token](protocols.md#clients-that-drop-the-path)',
      commands: ALL_RUNS,
    },
    url: { schema: webAddress, help: 'the address of a [webhook](your-agent.md#a-webhook)', commands: ALL_RUNS },
  }),

  ...group('daemon', {
    port: {
      schema: whole(0, 65_535),
      help: 'on 127.0.0.1; 0 takes any that is free',
      commands: ['daemon'],
      default: '7420',
    },
    recurring: { schema: recurringRuns, help: 'runs that start by the calendar', commands: ['daemon'], fileOnly: true },
  }),
};
