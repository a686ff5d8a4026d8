import { z } from 'zod';
import { messageOf, must } from '../../../common/errors.ts';
import { withLogin } from '../../../common/http.ts';
import type { AgentDriver, AgentSetup } from '../../driver.ts';
import { GatewayServer } from '../../outside/gateway-server.ts';
import { parsed } from '../../tools/arguments.ts';
import { listingOf } from '../../tools/listing.ts';
import type { Tool } from '../../tools/tool.ts';
import { notificationOf } from './notification.ts';
import { openScribe } from './scribe.ts';

export const END_INVOCATION: Omit<Tool, 'run'> = {
  name: 'end_invocation',
  kind: 'report',
  description: 'Ends this invocation before its budget has run out.',
  schema: z.object({ text: z.string().optional().describe('Your findings in prose, if the run has a scribe') }),
};
const END = listingOf(END_INVOCATION);
const MAX_ANSWER_BYTES = { prose: 2 ** 20, other: 500 };
const ACCEPTED = 202;
/** A service that fails each of its first so many notifications is broken, and its run is stopped. */
const EARLY_NOTIFICATIONS = 3;

/**
 * A running service, woken as Alertmanager would wake it. Such a service answers at once and works on, so its invocation
 * lasts until it calls `end_invocation`, answers `{"done": true}` or has used its budget. With a scribe, an answer in prose
 * ends it too.
 */
export async function webhook(setup: AgentSetup): Promise<AgentDriver> {
  const { secrets, record, note, stopRun } = setup;
  const { url, headers: login } = withLogin(must(secrets.url, 'webhook URL'));
  const headers = { 'content-type': 'application/json', ...login };
  const scribe = await openScribe(setup);
  const server = await GatewayServer.open(setup, [END]);
  let sinceSeconds = -1;
  let failuresLeft = record.resumptions?.length ? Infinity : EARLY_NOTIFICATIONS;
  record.isolation = 'none';

  /** Returns the service's last words, or nothing if it works on. */
  const notify = async (payload: object, signal: AbortSignal): Promise<string | undefined> => {
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify(payload),
        redirect: 'manual',
        signal,
      });
      const answer = await startOf(response, scribe && response.ok ? MAX_ANSWER_BYTES.prose : MAX_ANSWER_BYTES.other);
      if (!response.ok) throw new Error(`status ${response.status}: ${answer}`);
      failuresLeft = Infinity;
      const isProse = scribe && response.status !== ACCEPTED && answer.trim() !== '';
      if (/^\s*{\s*"done"\s*:\s*true\s*}\s*$/.test(answer)) return '';
      return isProse || /"done"\s*:\s*true/.test(answer) ? answer : undefined;
    } catch (error) {
      const problem = `the webhook at ${url.origin} failed: ${messageOf((error as Error).cause ?? error)}`;
      if (!signal.aborted && --failuresLeft === 0) {
        note(problem);
        stopRun(`the webhook failed its first ${EARLY_NOTIFICATIONS} notifications`);
      }
      throw new Error(problem);
    }
  };

  return {
    async invoke(briefing, context) {
      const alerts = briefing.alerts.filter(({ resolvedAtSeconds }) => (resolvedAtSeconds ?? Infinity) > sinceSeconds);
      sinceSeconds = briefing.nowSeconds;
      if (alerts.length === 0 && !briefing.task) return;
      server.rules = briefing.instructions;
      const prose = await new Promise<string>((end, fail) => {
        const token = server.issueToken(
          async (tool, args) => {
            if (tool !== END.name) return context.call(tool, args);
            const { text } = Object(parsed(args)) as { text?: unknown };
            end(typeof text === 'string' ? text : '');
            return { ok: true, result: null, secondsLeft: 0 };
          },
          () => context,
          context.signal,
        );
        const addresses = server.addresses(token, context);
        const notification = notificationOf(alerts, briefing.task, {
          clock: server.protocols.clockOf(context),
          namespace: must(context.site, 'site').namespace,
          externalURL: addresses.alertmanagerUrl ?? server.url,
        });
        const marathon = { url: server.url, mcpUrl: server.mcpUrl, token, briefing, ...addresses };
        notify({ ...notification, marathon }, context.signal).then((words) => words !== undefined && end(words), fail);
      });
      await scribe?.file(prose, briefing, context, server.protocols.changeIds);
    },
    close: () => server.close(),
  };
}

async function startOf({ body }: Response, maxBytes: number): Promise<string> {
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
    pieces.push(piece);
    if ((bytes += piece.length) > maxBytes) break;
  }
  return Buffer.concat(pieces).toString('utf8', 0, maxBytes);
}
