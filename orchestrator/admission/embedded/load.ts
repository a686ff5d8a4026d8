import type { App, ServiceLoad } from '../../../apps/app.ts';
import type { Clock } from '../../../common/clock.ts';
import { obtain } from '../../../common/collections.ts';
import { MINUTE } from '../../../common/duration.ts';
import type { Carrier } from '../../../venues/runtime/mesh.ts';
import { onBareVenue } from './bare-venue.ts';

export const MEASURED_MS = 3 * MINUTE;

export interface Call {
  ms: number;
  bytes: number;
}

/** The calls that each service gets while all is well, over `MEASURED_MS`. */
export async function measureCalls(app: App): Promise<Map<string, Call[]>> {
  const calls = new Map<string, Call[]>();
  const around =
    (carry: Carrier, clock: Clock): Carrier =>
    (hop, service, route, body, travelMs, caller) => {
      const startMs = clock.now();
      carry(hop, service, route, body, travelMs, {
        receive(status, answer) {
          obtain(calls, service, () => []).push({ ms: clock.now() + travelMs - startMs, bytes: body.length });
          caller.receive(status, answer);
        },
      });
    };
  await onBareVenue(app, { around }, (_, clock) => clock.sleep(MEASURED_MS - clock.now()));
  return calls;
}

export function loadOf(calls: readonly Call[]): ServiceLoad {
  const [ms, bytes] = [calls.map((call) => call.ms), calls.map((call) => call.bytes)];
  return {
    quickAnswerMs: quantile(ms, 0.1),
    largeRequestBytes: quantile(bytes, 0.75),
    largestRequestBytes: quantile(bytes, 1),
  };
}

function quantile(values: readonly number[], share: number): number {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0);
}
