import { EventEmitter, once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { remove } from '../../../common/disk.ts';
import { type Briefing, InvocationOver, type Reply } from '../../agent.ts';
import type { AgentContext, AgentDriver, AgentSetup } from '../../driver.ts';
import { environmentOf } from '../../outside/addresses.ts';
import { GatewayServer } from '../../outside/gateway-server.ts';
import { normalized } from '../../tools/arguments.ts';
import { problemsIn } from '../../tools/call.ts';
import { listingOf } from '../../tools/listing.ts';
import type { Tool } from '../../tools/tool.ts';

const nextArguments = z.object({
  onlyNew: z
    .boolean()
    .default(false)
    .describe(
      'Leave out the alerts that had resolved before your last briefing, old incidents that hold no others, and the instructions and addresses unless they have changed',
    ),
});
export const NEXT_INVOCATION: Omit<Tool, 'run'> = {
  name: 'next_invocation',
  kind: 'report',
  description:
    'Ends the invocation that you are in, if any, and waits for the next. Gives its briefing, or null when the run is over.',
  schema: nextArguments,
};
const NEXT = listingOf(NEXT_INVOCATION);

interface Invocation {
  briefing: Briefing;
  context: AgentContext;
  taken: boolean;
  take(): void;
  end(): void;
}

/** It goes by time and not by `news`, since on the real clock an agent may have missed some briefings. */
function recentPart(briefing: Briefing, sinceSeconds: number): Briefing {
  const alerts = briefing.alerts.filter(({ resolvedAtSeconds }) => (resolvedAtSeconds ?? Infinity) >= sinceSeconds);
  const ids = new Set(alerts.map(({ id }) => id));
  const incidents = briefing.incidents.filter(
    (incident) => incident.updatedAtSeconds >= sinceSeconds || incident.alerts.some((id) => ids.has(id)),
  );
  return { ...briefing, alerts, incidents };
}

function changedFields(now: object, before: Record<string, unknown>): object {
  return Object.fromEntries(Object.entries(now).filter(([name, value]) => !isDeepStrictEqual(value, before[name])));
}

/** An agent that is already running, or a person. On the virtual clock the world waits until they ask for a briefing. */
export async function external(setup: AgentSetup): Promise<AgentDriver> {
  const { record, thinkTime, announce } = setup;
  const server = await GatewayServer.open(setup, [NEXT]);
  const scratch = mkdtempSync(join(tmpdir(), 'marathon-agent-'));
  const changes = new EventEmitter().setMaxListeners(0);
  let current: Invocation | undefined;
  let over = false;
  let briefedAtSeconds = 0;
  /** The instructions and addresses as of the last briefing that was taken. */
  let told = {};
  const open = (): Invocation | undefined => (current?.context.signal.aborted ? undefined : current);

  const next = async (args: unknown, gone: AbortSignal): Promise<Reply> => {
    const { data, error } = nextArguments.safeParse(normalized(nextArguments, args ?? {}));
    if (error) throw new Error(problemsIn(error));
    if (current?.taken) current.end();
    for (; !over; await once(changes, 'change', { signal: gone })) {
      const offered = open();
      if (!offered || offered.taken) continue;
      offered.take();
      const briefing = data.onlyNew ? recentPart(offered.briefing, briefedAtSeconds) : offered.briefing;
      briefedAtSeconds = briefing.nowSeconds;
      const { instructions, ...news } = briefing;
      const addresses = server.addresses(token, offered.context);
      const standing = { instructions, ...addresses, environment: environmentOf(addresses, scratch) };
      const result = { ...news, ...(data.onlyNew ? changedFields(standing, told) : standing) };
      told = standing;
      return { ok: true, result, secondsLeft: briefing.budgetSeconds };
    }
    return { ok: true, result: null, secondsLeft: 0 };
  };
  const token: string = server.issueToken(
    async (tool, args, gone) => {
      if (tool === NEXT.name) return next(args, gone);
      const invocation = open();
      if (!invocation?.taken) throw new InvocationOver(`you are in no invocation; call ${NEXT.name}`);
      return invocation.context.call(tool, args);
    },
    () => (open()?.taken ? open()?.context : undefined),
  );
  record.isolation = 'none';
  announce({ url: server.url, mcpUrl: server.mcpUrl, token });

  return {
    invoke: (briefing, context) =>
      new Promise((end) => {
        // Under a fixed think time, a person has no wall-clock limit at all.
        let resume = (): void => undefined;
        void context.uncharged(() => new Promise<void>((resolve) => (resume = resolve)));
        const invocation: Invocation = {
          briefing,
          context,
          end,
          taken: false,
          take() {
            invocation.taken = true;
            if (thinkTime === 'measured') resume();
          },
        };
        current = invocation;
        server.rules = briefing.instructions;
        changes.emit('change');
      }),
    close() {
      over = true;
      remove(scratch);
      changes.emit('change');
      return server.close();
    },
  };
}
