import { type Clock, every, sleepUntil } from '../../common/clock.ts';
import type { Random } from '../../common/random.ts';
import type { ClientDisruption, DirectRequest, RepeatedRequest } from '../venue.ts';
import type { Answer } from './visit.ts';

/** Starts the clients. The returned function stops them. */
export function startClients(
  clock: Clock,
  random: Random,
  clients: ClientDisruption,
  sendRequest: (request: DirectRequest, timeoutMs?: number) => Promise<Answer>,
): () => void {
  let sent = 0;
  const send = (timeoutMs?: number): Promise<Answer> => sendRequest(nthRequest(clients, ++sent), timeoutMs);
  if (clients.kind === 'requests') {
    const timer = every(clock, Math.round(1000 / clients.perSecond), () => clock.spawn(() => send()));
    return () => timer.cancel();
  }
  const { everyMs, timeoutMs } = clients;
  let stopped = false;
  const poll = async (): Promise<void> => {
    await clock.sleep(random.between(0, everyMs));
    while (!stopped) {
      const startMs = clock.now();
      const { status } = await send(timeoutMs);
      await sleepUntil(clock, startMs + (status === 200 ? everyMs * random.between(0.5, 1.5) : timeoutMs));
    }
  };
  for (let client = 0; client < clients.clients; client++) clock.spawn(poll);
  return () => (stopped = true);
}

function nthRequest(request: RepeatedRequest, number: number): DirectRequest {
  const { numbered } = request;
  if (numbered === undefined) return request;
  const input = request.input as Record<string, string>;
  return { ...request, input: { ...input, [numbered]: `${input[numbered]}-${number}` } };
}
