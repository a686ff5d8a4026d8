import { Subject } from 'rxjs';
import { round } from '../../common/collections.ts';
import { type Application, journeySeries, STORES, ZONES, type Zone } from '../application.ts';
import type { MetricReader } from './metrics.ts';
import type { AlertRule } from './rule.ts';

/** An alert outlives its condition by this long, so that it does not flap. */
const KEEP_FIRING_MS = 20_000;

/** One firing of one rule on one target and zone. */
export interface Alert {
  id: string;
  rule: string;
  service: string;
  /** Set if the rule watches one kind of user journey. */
  journey?: string | undefined;
  zone: Zone;
  severity: AlertRule['severity'];
  summary: string;
  value: number;
  threshold: number;
}

export interface AlertChange {
  state: 'fired' | 'resolved';
  alert: Alert;
}

interface Place {
  kind: AlertRule['on'][number];
  target: string;
  journey?: string | undefined;
  zone: Zone;
}

interface Watch extends Place {
  rule: AlertRule;
  series: string;
  trueSinceMs: number | undefined;
  lastTrueMs: number;
  firing: Alert | undefined;
}

/** Evaluates the alert rules. It reads only the metrics, and never which faults are active. */
export class AlertManager {
  readonly changes$ = new Subject<AlertChange>();
  readonly #metrics: MetricReader;
  readonly #watches: Watch[];
  #fired: number;

  /** Alert ids continue after the `fired` alerts that the run had before it was resumed. */
  constructor(rules: readonly AlertRule[], application: Application, metrics: MetricReader, fired = 0) {
    this.#fired = fired;
    const { services, journeys, entry } = application;
    // The journeys of a user's application are counted together.
    const names = journeys.length > 0 ? journeys.map(({ name }) => name) : [undefined];
    const inZones = (place: Omit<Place, 'zone'>): Place[] => ZONES.map((zone) => ({ ...place, zone }));
    const places = [
      ...services.flatMap(({ name }) => inZones({ kind: 'service', target: name })),
      ...names.flatMap((journey) => inZones({ kind: 'journey', target: entry, journey })),
      ...STORES.flatMap((store) => inZones({ kind: store, target: store })),
      ...ZONES.map((zone): Place => ({ kind: 'zone', target: zone, zone })),
    ];
    this.#metrics = metrics;
    this.#watches = rules.flatMap((rule) =>
      places
        .filter(({ kind }) => rule.on.includes(kind))
        .map(({ kind, target, journey, zone }) => {
          const series = journey === undefined ? target : journeySeries(target, journey);
          return {
            rule,
            kind,
            target,
            journey,
            series,
            zone,
            trueSinceMs: undefined,
            lastTrueMs: 0,
            firing: undefined,
          };
        }),
    );
  }

  evaluate(nowMs: number): void {
    for (const watch of this.#watches) {
      const { rule, series, zone } = watch;
      const value = this.#metrics.read(series, zone, rule.measure, nowMs, rule.overSeconds * 1000);
      if (value !== undefined && ('above' in rule ? value > rule.above : value < rule.below)) {
        watch.trueSinceMs ??= nowMs;
        watch.lastTrueMs = nowMs;
        if (!watch.firing && nowMs - watch.trueSinceMs >= rule.forSeconds * 1000) this.#fire(watch, value);
        continue;
      }
      watch.trueSinceMs = undefined;
      if (watch.firing && nowMs - watch.lastTrueMs > KEEP_FIRING_MS) {
        this.changes$.next({ state: 'resolved', alert: watch.firing });
        watch.firing = undefined;
      }
    }
  }

  #fire(watch: Watch, value: number): void {
    const { rule, target, journey, zone } = watch;
    watch.firing = {
      id: `A${++this.#fired}`,
      rule: rule.name,
      service: target,
      ...(journey !== undefined && { journey }),
      zone,
      severity: rule.severity,
      summary: rule.summary,
      value: round(value, 3),
      threshold: 'above' in rule ? rule.above : rule.below,
    };
    this.changes$.next({ state: 'fired', alert: watch.firing });
  }
}
