import { every } from '../../../common/clock.ts';
import { must } from '../../../common/errors.ts';
import type { WallClock } from '../../../common/wall-clock.ts';
import { ZONES } from '../../application.ts';
import type { Sample } from '../../kubernetes/pods/protocol.ts';
import { COLUMN, type Counter } from '../../telemetry/metric-names.ts';
import { MetricStore, SAMPLE_MS } from '../../telemetry/metrics.ts';
import { arrive } from '../../traffic/arrivals.ts';
import type { JourneySpec } from '../spec.ts';
import { type JourneyTransport, runSteps } from './journey.ts';
import type { WatchdogApi, WatchdogRelease } from './protocol.ts';
import { exchange } from './request.ts';

const BY_STATUS: Readonly<Record<number, Counter>> = {
  401: 'unauthorized',
  403: 'unauthorized',
  404: 'not_found',
  429: 'throttled',
  500: 'exceptions',
  502: 'bad_gateways',
  503: 'unavailable',
  504: 'timeouts',
};

/** Sends the journeys, and counts what comes back against the workload that each step was sent to. */
export function users({ spec, seed, hosts }: WatchdogRelease, clock: WallClock): Omit<WatchdogApi, 'beat'> {
  const metrics = new MetricStore(spec.workloads.map(({ name }) => name));
  const fresh = (): Omit<Sample['tally'], 'fromMs'> => ({ total: 0, failed: 0, slow: 0, calls: 0 });
  let tally = fresh();
  let samples: Sample[] | undefined;

  const locate = (text: string): URL => {
    const url = new URL(text);
    if (Object.hasOwn(hosts, url.hostname) || /^[\w-]+$/.test(url.hostname)) url.hostname += `.${spec.namespace}.svc`;
    return url;
  };
  const onStep: NonNullable<JourneyTransport['onStep']> = (url, { status, durationMs }, right) => {
    const series = metrics.of(hosts[url.hostname.split('.')[0] ?? ''] ?? spec.entry)[ZONES[0]];
    const surprise: (Counter | undefined)[] = [status >= 500 ? 'errors' : 'client_errors', BY_STATUS[status]];
    const checked: (Counter | undefined)[] = ['checks', right ? undefined : 'wrong_answers'];
    for (const counter of ['requests' as const, ...(right === undefined ? surprise : checked)])
      if (counter) series.add(COLUMN[counter]);
    series.addLatency(durationMs);
    tally.calls++;
  };
  const visit = async (journey: JourneySpec): Promise<void> => {
    const series = metrics.of(spec.entry)[ZONES[0]];
    const { outcome } = await runSteps(journey, {
      locate,
      onStep(url, answer, right) {
        if (right === false) series.add(COLUMN.journeys_wrong);
        onStep(url, answer, right);
      },
    });
    series.add(COLUMN.journeys);
    tally.total++;
    if (outcome === 'ok') return;
    series.add(outcome === 'failed' ? COLUMN.journeys_failed : COLUMN.journeys_slow);
    tally[outcome]++;
  };

  return {
    async begin(nowMs) {
      clock.zeroDateMs += clock.now() - nowMs;
      samples = [];
      arrive(clock, spec, seed, ({ journey }) => visit(journey));
      every(clock, SAMPLE_MS, () => {
        const toMs = Math.round(clock.now() / SAMPLE_MS) * SAMPLE_MS;
        samples?.push({ toMs, tally: { fromMs: toMs - SAMPLE_MS, ...tally }, readings: metrics.take() });
        tally = fresh();
      });
      return clock.zeroDateMs;
    },
    async samples(afterMs) {
      if (!samples) throw new Error("the watchdog has been restarted, and the run's traffic has stopped");
      return (samples = samples.filter(({ toMs }) => toMs > afterMs));
    },
    probe: (journey) =>
      runSteps(
        must(
          spec.journeys.find(({ name }) => name === journey),
          `journey ${journey}`,
        ),
        { locate },
      ),
    get: (url) => exchange(locate(url)),
  };
}
