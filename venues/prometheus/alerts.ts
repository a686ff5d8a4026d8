import { Subject } from 'rxjs';
import type { Clock } from '../../common/clock.ts';
import { round } from '../../common/collections.ts';
import { MINUTE, SECOND } from '../../common/duration.ts';
import { canonicalJson } from '../../common/hash.ts';
import { type Application, isZone, targetsOf, ZONES } from '../application.ts';
import type { Prometheus } from '../backends.ts';
import { NAMESPACE_PREFIX } from '../kubernetes/labels.ts';
import type { Alert, AlertChange } from '../telemetry/alerts.ts';
import { dataOf } from './client.ts';

const POLL_MS = 3 * SECOND;
/** The run ends if Prometheus is unreachable for longer than this. */
const RETRY_FOR_MS = 3 * MINUTE;
const MAX_TEXT_CHARS = 500;

/** These fire to show that alerting works, or to silence other alerts. */
const ALWAYS_FIRING = /^(Watchdog|DeadMansSwitch|InfoInhibitor)$/i;

const NO_SERVICE = 'unknown';
const DEFAULT_LABELS = [
  'target',
  'service',
  'app',
  'app_kubernetes_io_name',
  'deployment',
  'statefulset',
  'workload',
  'pod',
  'container',
  'job',
];

/** An alert in the format of /api/v1/alerts. */
export interface ServerAlert {
  labels: Record<string, string | undefined>;
  annotations?: Record<string, string | undefined>;
  state: 'pending' | 'firing';
  value?: string;
}

export interface Mapping {
  application: Application;
  clock: Clock;
  namespace: string;
  labels: readonly string[] | undefined;
  alertsFired: number | undefined;
  serviceNamed(object: string): string | undefined;
}

/**
 * A server may watch several namespaces. An alert with no namespace label is taken to concern this one. A built-in
 * application's series name their namespace in `run`, which is also a common label of other people's pods.
 */
export async function alertsIn(prometheus: Prometheus, namespace: string): Promise<ServerAlert[]> {
  const { alerts } = await dataOf<{ alerts: ServerAlert[] }>(prometheus, '/api/v1/alerts');
  return alerts.filter(({ labels: { alertname = '', severity, run, namespace: its = namespace } }) => {
    if (severity === 'none' || ALWAYS_FIRING.test(alertname)) return false;
    return (run?.startsWith(NAMESPACE_PREFIX) ? run : its) === namespace;
  });
}

/** Polls a Prometheus, and turns its firing alerts into the run's alerts. */
export class PrometheusAlerts {
  readonly changes$ = new Subject<AlertChange>();
  readonly #prometheus: Prometheus;
  readonly #mapping: Mapping;
  readonly #firing = new Map<string, Alert>();
  #fired: number;

  constructor(prometheus: Prometheus, mapping: Mapping) {
    this.#prometheus = prometheus;
    this.#mapping = mapping;
    this.#fired = mapping.alertsFired ?? 0;
  }

  async follow(): Promise<never> {
    const { clock, namespace } = this.#mapping;
    for (let answeredMs = clock.now(); ; await clock.sleep(POLL_MS)) {
      try {
        this.see(await alertsIn(this.#prometheus, namespace));
        answeredMs = clock.now();
      } catch (error) {
        if (clock.now() - answeredMs > RETRY_FOR_MS) throw error;
      }
    }
  }

  see(alerts: readonly ServerAlert[]): void {
    const firing = new Map(
      alerts.filter(({ state }) => state === 'firing').map((each) => [canonicalJson(each.labels), each]),
    );
    for (const [key, alert] of this.#firing) {
      if (firing.has(key)) continue;
      this.#firing.delete(key);
      this.changes$.next({ state: 'resolved', alert });
    }
    for (const [key, each] of firing) {
      if (this.#firing.has(key)) continue;
      const alert = this.#alertOf(each);
      this.#firing.set(key, alert);
      this.changes$.next({ state: 'fired', alert });
    }
  }

  /** Prometheus knows no threshold apart from its expression, so that is 0 unless an annotation gives it. */
  #alertOf({ labels, annotations = {}, value }: ServerAlert): Alert {
    const { application, labels: names = DEFAULT_LABELS } = this.#mapping;
    const targets = targetsOf(application);
    const [service = NO_SERVICE] = names.flatMap((name) => {
      const text = labels[name] ?? '';
      return this.#mapping.serviceNamed(text) ?? (targets.includes(text) ? text : []);
    });
    const numberOf = (text: string | undefined): number => (Number.isFinite(Number(text)) ? round(Number(text), 3) : 0);
    const { alertname = '', zone = '', severity = '', journey } = labels;
    return {
      id: `A${++this.#fired}`,
      rule: alertname.slice(0, MAX_TEXT_CHARS),
      service,
      ...(application.journeys.some(({ name }) => name === journey) && { journey }),
      zone: isZone(zone) ? zone : ZONES[0],
      severity: /^(critical|page|error|high)$/i.test(severity) ? 'critical' : 'warning',
      summary: (annotations.summary ?? annotations.description ?? annotations.message ?? '').slice(0, MAX_TEXT_CHARS),
      value: numberOf(value),
      threshold: numberOf(annotations.threshold),
    };
  }
}
