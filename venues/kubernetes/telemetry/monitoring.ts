import { type Observable, Subject } from 'rxjs';
import { type Clock, sleepUntil } from '../../../common/clock.ts';
import { type Application, seriesOf } from '../../application.ts';
import type { Prometheus } from '../../backends.ts';
import { PrometheusAlerts } from '../../prometheus/alerts.ts';
import { prometheusAt } from '../../prometheus/client.ts';
import type { PrometheusSpec } from '../../prometheus/spec.ts';
import { type AlertChange, AlertManager } from '../../telemetry/alerts.ts';
import { MetricStore, type Reading, SAMPLE_MS } from '../../telemetry/metrics.ts';
import { ALERT_RULES } from '../../telemetry/rules/index.ts';
import type { JourneyTally } from '../../traffic/results.ts';
import type { ClusterApi } from '../api/api.ts';
import type { Sample } from '../pods/protocol.ts';

/** A pod closes each sample on its own clock, which may be a little behind. */
const SAMPLE_LAG_MS = 150;

export interface MonitoringOptions {
  api: ClusterApi;
  application: Application;
  clock: Clock;
  namespace: string;
  prometheus: PrometheusSpec | undefined;
  alertsFired: number | undefined;
  /** The service that an object of this name belongs to. */
  serviceNamed(this: void, object: string): string | undefined;
}

export interface Sampling {
  workloads: { sample(): void };
  samplesAfter(afterMs: number): Promise<Sample[]>;
  /** Gets all of a sample's readings, the harness's own too. */
  onSample?(readings: Reading[]): Promise<unknown>;
}

/** A cluster's metrics, and its alerts: from the harness's own rules or, if there is one, from a Prometheus. */
export class Monitoring {
  readonly metrics: MetricStore;
  readonly journeys$ = new Subject<JourneyTally>();
  readonly alerts$: Observable<AlertChange>;
  readonly prometheus: Prometheus | undefined;
  readonly #clock: Clock;
  readonly #alerts: AlertManager | PrometheusAlerts;

  constructor(options: MonitoringOptions) {
    const { api, application, clock, namespace, prometheus, alertsFired } = options;
    this.metrics = new MetricStore(seriesOf(application));
    this.prometheus = prometheus && prometheusAt(prometheus.url, api, namespace);
    this.#clock = clock;
    this.#alerts = this.prometheus
      ? new PrometheusAlerts(this.prometheus, { ...options, labels: prometheus?.labels })
      : new AlertManager(ALERT_RULES, application, this.metrics, alertsFired);
    this.alerts$ = this.#alerts.changes$;
  }

  start(sampling: Sampling): void {
    const alerts = this.#alerts;
    this.#clock.spawn(() => this.#sampleForever(sampling));
    if (alerts instanceof PrometheusAlerts) this.#clock.spawn(() => alerts.follow());
  }

  /** Samples that closed while the API server was unreachable are all fetched when it is back. */
  async #sampleForever(sampling: Sampling): Promise<never> {
    const [clock, metrics] = [this.#clock, this.metrics];
    for (let lastMs = Math.floor(clock.now() / SAMPLE_MS) * SAMPLE_MS; ; await clock.sleep(SAMPLE_LAG_MS)) {
      await sleepUntil(clock, lastMs + SAMPLE_MS + SAMPLE_LAG_MS);
      for (const { toMs, readings, tally } of await sampling.samplesAfter(lastMs)) {
        lastMs = toMs;
        metrics.merge(readings);
        sampling.workloads.sample();
        const all = metrics.take();
        metrics.merge(all);
        metrics.closeSample(toMs);
        this.journeys$.next(tally);
        if (this.#alerts instanceof AlertManager) this.#alerts.evaluate(toMs);
        await sampling.onSample?.(all);
      }
    }
  }
}
