import type { EvidenceEvent } from '../bundles/evidence.ts';
import { toSeconds } from '../common/duration.ts';
import type { IncidentView } from './agent.ts';

/** The agent's incidents as they stand, for its briefings. An alert sits in one incident at a time. */
export class IncidentBoard {
  readonly #incidents = new Map<string, IncidentView>();
  readonly #holders = new Map<string, string>();

  freeId(): string {
    let number = this.#incidents.size + 1;
    while (this.#incidents.has(`I${number}`)) number++;
    return `I${number}`;
  }

  file(incident: IncidentView): void {
    this.#incidents.set(incident.id, incident);
    for (const alert of incident.alerts) this.#holders.set(alert, incident.id);
  }

  recall(event: EvidenceEvent): void {
    if (event.type !== 'incident.reported') return;
    const { incident: id, alerts, rootCause = null, summary = null } = event;
    this.file({ id, alerts, rootCause, summary, updatedAtSeconds: toSeconds(event.atMs) });
  }

  list(): IncidentView[] {
    return [...this.#incidents.values()].map((incident) => ({
      ...incident,
      rootCause: incident.rootCause && { ...incident.rootCause },
      alerts: incident.alerts.filter((alert) => this.#holders.get(alert) === incident.id),
    }));
  }
}
