import { groupBy } from '../../../common/collections.ts';
import { labelsOfSeries } from '../../application.ts';
import { familyOf, LATENCY_BUCKETS, latencyFamily, POD_PREFIX } from '../../prometheus/families.ts';
import { isGauge, METRICS } from '../../telemetry/metric-names.ts';
import type { Reading } from '../../telemetry/metrics.ts';

export const EXPOSITION_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** A pod's readings in Prometheus's text format. As in a mesh, a request is counted by its caller, under its `target`. */
export class Exposition {
  readonly #latest = new Map<string, Reading>();

  readonly #prefix: string;
  readonly #labels: string;

  /** `labels` go before each series' own, and end with a comma. */
  constructor(prefix = POD_PREFIX, labels = '') {
    this.#prefix = prefix;
    this.#labels = labels;
  }

  /** A gauge that is not among the readings is 0. */
  record(readings: readonly Reading[]): void {
    for (const reading of this.#latest.values()) if (isGaugeColumn(reading[2])) reading[3] = 0;
    for (const [target, zone, column, value] of readings) {
      const key = `${target} ${zone} ${column}`;
      const before = isGaugeColumn(column) ? 0 : (this.#latest.get(key)?.[3] ?? 0);
      this.#latest.set(key, [target, zone, column, before + value]);
    }
  }

  toString(): string {
    const readings = [...this.#latest.values()];
    const labelsOf = ([series, zone]: Reading): string => {
      const { target, journey } = labelsOfSeries(series);
      return `${this.#labels}target="${target}",${journey ? `journey="${journey}",` : ''}zone="${zone}"`;
    };
    const lines = METRICS.flatMap((metric, wanted) => {
      const { name, type, help } = familyOf(this.#prefix, metric);
      const series = readings
        .filter(([, , column]) => column === wanted)
        .map((each) => `${name}{${labelsOf(each)}} ${each[3]}`);
      return series.length === 0 ? [] : [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...series];
    });

    const { name, type, help } = latencyFamily(this.#prefix);
    lines.push(`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`);
    for (const [labels, buckets] of groupBy(
      readings.filter(([, , column]) => column >= METRICS.length),
      labelsOf,
    )) {
      let count = 0;
      for (const { column: wanted, le } of LATENCY_BUCKETS) {
        count += buckets.find(([, , column]) => column === wanted)?.[3] ?? 0;
        lines.push(`${name}_bucket{${labels},le="${le}"} ${count}`);
      }
      lines.push(`${name}_count{${labels}} ${count}`);
    }
    return `${lines.join('\n')}\n`;
  }
}

function isGaugeColumn(column: number): boolean {
  const metric = METRICS[column];
  return metric !== undefined && isGauge(metric);
}
