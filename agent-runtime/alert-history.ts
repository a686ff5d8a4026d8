import type { EvidenceEvent } from '../bundles/evidence.ts';
import { groupBy } from '../common/collections.ts';
import { toSeconds } from '../common/duration.ts';
import type { AlertChange } from '../venues/telemetry/alerts.ts';
import type { AlertNews, AlertView } from './agent.ts';

/** The alert history, as agents see it. A cursor is a count of its changes: each firing and each resolution is one. */
export class AlertHistory {
  readonly #alerts = new Map<string, AlertView>();
  /** How many alerts fired before each one. */
  readonly #positions = new Map<string, number>();
  readonly #changes: { id: string; fired: boolean }[] = [];
  #briefedCursor = 0;

  get cursor(): number {
    return this.#changes.length;
  }

  record({ state, alert }: AlertChange, nowMs: number): void {
    const fired = this.#alerts.get(alert.id);
    if (state === 'resolved' && fired) fired.resolvedAtSeconds = toSeconds(nowMs);
    else this.#add({ ...alert, startedAtSeconds: toSeconds(nowMs), resolvedAtSeconds: null });
    this.#changes.push({ id: alert.id, fired: !fired });
  }

  recall(event: EvidenceEvent): void {
    const fired = event.type === 'alert.resolved' && this.#alerts.get(event.alert);
    if (fired) {
      fired.resolvedAtSeconds = toSeconds(event.atMs);
      this.#changes.push({ id: fired.id, fired: false });
    }
    if (event.type === 'invocation.started') this.#briefedCursor = this.cursor;
    if (event.type !== 'alert.fired') return;
    const { type: _type, seq: _seq, noise: _noise, alert: id, atMs, ...fields } = event;
    this.#add({ id, ...fields, startedAtSeconds: toSeconds(atMs), resolvedAtSeconds: null });
    this.#changes.push({ id, fired: true });
  }

  #add(alert: AlertView): void {
    if (!this.has(alert.id)) this.#positions.set(alert.id, this.#alerts.size);
    this.#alerts.set(alert.id, alert);
  }

  get anyFiring(): boolean {
    return [...this.#alerts.values()].some(({ resolvedAtSeconds }) => resolvedAtSeconds === null);
  }

  has(id: string): boolean {
    return this.#alerts.has(id);
  }

  /** Copies of the wanted alerts, oldest first. */
  history(wanted: (alert: Readonly<AlertView>) => boolean = () => true): AlertView[] {
    return [...this.#alerts.values()].filter(wanted).map((alert) => ({ ...alert }));
  }

  /** Copies of the alerts with these ids, oldest first. It does not search the history, which a long run makes large. */
  withIds(ids: readonly string[]): AlertView[] {
    const position = (id: string): number => this.#positions.get(id) ?? 0;
    return ids
      .toSorted((a, b) => position(a) - position(b))
      .flatMap((id) => this.#alerts.get(id) ?? [])
      .map((alert) => ({ ...alert }));
  }

  /** The alerts that fired or resolved after a cursor, in the order of their latest changes. */
  changedAfter(after: number): { alert: AlertView; fired: boolean; cursor: number }[] {
    const changes = this.#changes.slice(after).map((change, index) => ({ ...change, cursor: after + index + 1 }));
    return [...groupBy(changes, ({ id }) => id)]
      .flatMap(([id, own]) => {
        const alert = this.#alerts.get(id);
        const cursor = Math.max(...own.map((change) => change.cursor));
        return alert ? { alert: { ...alert }, fired: own.some(({ fired }) => fired), cursor } : [];
      })
      .sort((a, b) => a.cursor - b.cursor);
  }

  /** What has changed since the last briefing. The next call starts from here. */
  takeNews(): AlertNews {
    const previousCursor = this.#briefedCursor;
    const changes = this.changedAfter(previousCursor);
    this.#briefedCursor = this.cursor;
    return {
      cursor: this.cursor,
      previousCursor,
      fired: changes.flatMap(({ alert, fired }) => (fired ? alert.id : [])),
      resolved: changes.flatMap(({ alert }) => (alert.resolvedAtSeconds === null ? [] : alert.id)),
    };
  }
}
