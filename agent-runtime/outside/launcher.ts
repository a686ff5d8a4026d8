import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { remove } from '../../common/disk.ts';
import { InputError } from '../../common/errors.ts';
import { builtPath } from '../../common/product.ts';
import type { AgentContext, AgentSetup } from '../driver.ts';
import { environmentOf, GIT_ENVIRONMENT } from './addresses.ts';
import { GatewayServer } from './gateway-server.ts';
import { Output } from './output.ts';
import { installationsOf, resolveCommand, searchPath } from './program.ts';
import { checkMounts, sandboxOptions, sandboxProblem } from './sandbox.ts';

/** What a program needs of the caller's environment to find its packages and reach the network. */
const INHERITED =
  /^(LANG|LC_\w+|TZ|TERM|USER|VIRTUAL_ENV|CONDA_PREFIX|PYENV_\w+|NODE_PATH|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|REQUESTS_CA_BUNDLE|(https?|all)_proxy)$/i;
/**
 * How long to wait for output after exit, since a child that left the process group may hold the pipes open forever.
 */
const DRAIN_MS = 1000;
const STDERR_SHOWN = 2000;
const LAUNCHES = 3;
const LOST_MOUNT_POINT = /^[^\n]*\nbwrap: Can't (create file|mkdir) [^\n]*$/;

export interface Launch {
  /** Arguments that follow those of the user's command. */
  args?: readonly string[];
  stdin: string;
  /** `scratch` is a folder of this invocation's own. */
  environment?(this: void, scratch: string): Record<string, string | undefined>;
  /** Takes stdout, which is then not put in the transcript. */
  onLine?(this: void, line: string): void;
}

export interface Exit {
  /** What went wrong. Absent if the program succeeded. */
  problem: string | undefined;
  /** The start and the end of what it printed. */
  stdout: string;
}

/** Starts an agent's program once for each invocation, and leaves none of its processes behind. */
export class Launcher {
  readonly server: GatewayServer;
  readonly #setup: AgentSetup;
  readonly #command: readonly string[];
  readonly #shown: readonly string[];
  readonly #running = new Set<() => Promise<void>>();

  private constructor(setup: AgentSetup, command: readonly string[], server: GatewayServer) {
    this.server = server;
    this.#setup = setup;
    this.#command = command;
    this.#shown = installationsOf(command, setup.callerFolder);
  }

  static async open(setup: AgentSetup, command: readonly string[]): Promise<Launcher> {
    const { isolation, shell, mounts = [] } = setup.settings;
    const resolved = resolveCommand(command, setup.callerFolder);
    const problem = isolation === 'none' ? 'you chose --isolation none' : sandboxProblem();
    if (problem && isolation === 'bubblewrap') throw new InputError(`--isolation bubblewrap: ${problem}`);
    if (problem && shell && isolation !== 'none')
      throw new InputError(`--shell: ${problem}; to give a model a shell outside the sandbox, add --isolation none`);
    if (!problem) checkMounts(mounts, setup);
    if (problem) setup.note(`Warning: ${problem}, so the agent can read the ground truth and all of your files`);
    setup.record.isolation = problem ? 'none' : 'bubblewrap';
    return new Launcher(setup, resolved, await GatewayServer.open(setup));
  }

  /** The sandbox cannot hide a file that has just gone, such as another run's unfinished bundle, so it gets a new list. */
  async run(context: AgentContext, launch: Launch): Promise<Exit> {
    for (let attempt = 1; ; attempt++) {
      const exit = await this.#attempt(context, launch);
      if (attempt === LAUNCHES || !LOST_MOUNT_POINT.test(exit.problem ?? '')) return exit;
    }
  }

  async #attempt(context: AgentContext, { args = [], stdin, environment, onLine }: Launch): Promise<Exit> {
    const { record, workspace, callerFolder, hidden, settings, onOutput } = this.#setup;
    context.signal.throwIfAborted();
    const sandboxed = record.isolation === 'bubblewrap';
    const scratch = mkdtempSync(join(tmpdir(), 'marathon-agent-'));
    const home = sandboxed ? homedir() : scratch;
    const token = this.server.issueToken(
      (tool, given) => context.call(tool, given),
      () => context,
      context.signal,
    );
    const addresses = environmentOf(this.server.addresses(token, context), scratch);
    const commands = commandsIn(scratch);
    const env = {
      ...this.#environment(token, commands),
      ...addresses,
      KUBECACHEDIR: join(home, '.kubectl-cache'),
      ...environment?.(home),
    };
    const shown = [...this.#shown, commands, ...(addresses.KUBECONFIG ? [addresses.KUBECONFIG] : [])];
    const [program = '', ...rest] = [...(sandboxed ? ['bwrap', '--args', '3', '--'] : []), ...this.#command, ...args];
    const options = sandboxed
      ? sandboxOptions({ callerFolder, workspace, shown, hidden, mounts: settings.mounts ?? [] })
      : [];
    const child = spawn(program, rest, {
      cwd: workspace,
      env,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', sandboxed ? 'pipe' : 'ignore'],
    });
    const guard = sandboxed ? undefined : guardOf(child);
    const [stdout, stderr] = [
      new Output(onLine ?? (onOutput && ((line) => onOutput('stdout', line)))),
      new Output(onOutput && ((line) => onOutput('stderr', line))),
    ];
    child.stdout?.setEncoding('utf8').on('data', (piece: string) => stdout.add(piece));
    child.stderr?.setEncoding('utf8').on('data', (piece: string) => stderr.add(piece));
    // The options go through a pipe, since the agent could read a command line, and they name what is hidden.
    feed(child.stdio[3] as Writable | null, options.map((option) => `${option}\0`).join(''));
    feed(child.stdin, stdin);

    const closed = once(child, 'close').catch(() => undefined);
    const end = async (): Promise<void> => {
      killGroup(child);
      guard?.kill('SIGKILL');
      await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
      for (const stream of child.stdio) stream?.destroy();
      remove(scratch);
      for (const output of onLine ? [stderr] : [stdout, stderr]) output.endLine();
      if (!onLine && String(stdout)) context.record({ kind: 'output', stream: 'stdout', text: String(stdout) });
      if (String(stderr)) context.record({ kind: 'output', stream: 'stderr', text: String(stderr) });
      this.#running.delete(endOnce);
    };
    let ending: Promise<void> | undefined;
    const endOnce = (): Promise<void> => (ending ??= end());
    this.#running.add(endOnce);
    context.onEnd(endOnce);
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    await context.uncharged(endOnce);
    const said = this.#setup.redact(String(stderr)).trim().slice(-STDERR_SHOWN);
    return {
      stdout: String(stdout),
      problem: code === 0 ? undefined : `it ended with ${signal ?? `exit code ${code}`}${said && `:\n${said}`}`,
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running].map((end) => end()));
    await this.server.close();
  }

  #environment(token: string, commands: string): Record<string, string | undefined> {
    const { callerFolder, secrets } = this.#setup;
    const { PYTHONPATH, no_proxy, NO_PROXY } = process.env;
    const direct = [no_proxy ?? NO_PROXY, this.server.host].filter(Boolean).join();
    // So that `python -m agent` finds the caller's packages, as it would in the caller's folder.
    const pythonPath = [...(PYTHONPATH?.split(delimiter) ?? []), '.'].map((entry) => resolve(callerFolder, entry));
    return {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
      PATH: [commands, ...searchPath(callerFolder)].join(delimiter),
      HOME: homedir(),
      PYTHONPATH: pythonPath.join(delimiter),
      // Otherwise buffered output would be lost when the process is killed.
      PYTHONUNBUFFERED: '1',
      no_proxy: direct,
      NO_PROXY: direct,
      ...GIT_ENVIRONMENT,
      ...secrets.environment,
      MARATHON_URL: this.server.url,
      MARATHON_MCP_URL: this.server.mcpUrl,
      MARATHON_TOKEN: token,
    };
  }
}

/** A folder for the PATH, with `marathon call` in it. */
function commandsIn(scratch: string): string {
  const folder = join(scratch, '.commands');
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "commonjs" }');
  writeFileSync(join(folder, 'marathon'), readFileSync(builtPath('agent-command')), { mode: 0o755 });
  return folder;
}

/** Writes to a pipe and ignores errors, since a program need not read its input. */
function feed(stream: Writable | null, text: string): void {
  stream?.on('error', () => undefined).end(text);
}

/** Ends a program's processes if the harness is killed, as bubblewrap does, so that none writes into a resumed run. */
function guardOf({ pid }: ChildProcess): ChildProcess | undefined {
  if (pid === undefined) return undefined;
  const script = 'read -r _; kill -s KILL -- "-$0"';
  return spawn('/bin/sh', ['-c', script, String(pid)], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).on(
    'error',
    () => undefined,
  );
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // All of its processes have ended.
  }
}
