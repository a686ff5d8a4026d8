import { groupBy } from '../common/collections.ts';
import { clockTime } from '../common/duration.ts';
import { plural } from '../common/plural.ts';
import type { Diagnosis } from '../scoring/diagnosis.ts';
import type { FaultIncident, FiledSymptom, HeldAlert } from '../scoring/filing.ts';
import type { Alert } from '../scoring/history.ts';
import type { Story } from '../scoring/story.ts';

/** An incident may hold every alert of a long run. Past this many that are not the fault's, they are only counted. */
const MAX_OTHER_ALERTS = 200;

/** A list behind a fault's verdicts, for the terminal and the report alike. The first of its rows is the head. */
export interface Listing {
  heading: string;
  note: string;
  rows: string[][];
}

const COUNTED_AT: Record<Diagnosis['countedAt'], string> = {
  deadline: 'the deadline',
  repair: 'the end of the invocation that repaired the fault',
  end: 'the end of the evidence',
};

const CHOSEN_BY: Record<FaultIncident['chosenBy'], string> = {
  target: 'Of the incidents that name the target, it has the most alerts that the fault explains.',
  'exclusive-symptoms':
    'It holds more than half of the exclusive symptoms, and no incident that names the target has an alert of the fault.',
  prevention: 'The fault was prevented, and this is the latest incident that names its target.',
};

const NOT_ITS = { foreign: 'other faults', noise: 'noise', unexplained: 'unexplained' } as const;

const ALERT_HEAD = ['alert', 'rule', 'where', 'fired', 'resolved'];

/** The symptoms and the incident's alerts, just as the scorer counted them. A task has no stages, so it lists only alerts. */
export function listingsOf({ diagnosis, alerts, inTask }: Story): Listing[] {
  if (inTask) {
    const rows = alerts.length > 0 ? [ALERT_HEAD, ...alerts.map(alertCells)] : [];
    return [
      {
        heading: `Its ${plural(alerts.length, 'alert')}`,
        note: 'These fired on its target or are in its footprint.',
        rows,
      },
    ];
  }
  const { symptoms, incident, reportsAtMs, symptomsByMs, countedAt } = diagnosis;
  const cutoff =
    symptomsByMs < 0
      ? 'The agent had no whole invocation by then.'
      : `Alerts that fired after ${clockTime(symptomsByMs)} came too late to be symptoms, and those that another fault raises on its own target are left to that fault.`;
  const symptomRows = symptoms.map((symptom) => [
    ...alertCells(symptom.alert),
    symptom.exclusive ? 'yes' : 'no',
    symptom.incident ?? '-',
    countsAsFiled(symptom),
  ]);
  return [
    {
      heading: `Its ${plural(symptoms.length, 'symptom')}`,
      note: `Reports count as at ${clockTime(reportsAtMs)}, ${COUNTED_AT[countedAt]}. ${cutoff}`,
      rows: symptoms.length > 0 ? [[...ALERT_HEAD, 'exclusive', 'incident', 'counts as filed'], ...symptomRows] : [],
    },
    ...(incident ? [incidentListing(incident)] : []),
  ];
}

function countsAsFiled({ status, coveredBy }: FiledSymptom): string {
  return coveredBy ? `yes, with ${coveredBy.fault} at ${clockTime(coveredBy.atMs)}` : status === 'held' ? 'yes' : 'no';
}

function incidentListing({ report, chosenBy, alerts }: FaultIncident): Listing {
  const others = alerts.filter(({ status }) => status !== 'explained');
  const rowOf = (held: HeldAlert): string[] => [...alertCells(held.alert), whose(held)];
  const rows = [
    ...others.slice(0, MAX_OTHER_ALERTS).map(rowOf),
    ...[...groupBy(others.slice(MAX_OTHER_ALERTS), ({ status }) => status as keyof typeof NOT_ITS)].map(
      ([status, some]) => [`${some.length} more`, '', '', '', '', NOT_ITS[status]],
    ),
    ...alerts.filter(({ status }) => status === 'explained').map(rowOf),
  ];
  return {
    heading: `Its incident, ${report.incident}, with ${plural(alerts.length, 'alert')}`,
    note: `${CHOSEN_BY[chosenBy]} It was last reported at ${clockTime(report.atMs)}.`,
    rows: alerts.length > 0 ? [[...ALERT_HEAD, 'whose'], ...rows] : [],
  };
}

function whose({ status, faults }: HeldAlert): string {
  return status === 'explained' ? 'this fault' : status === 'foreign' ? faults.join(', ') : NOT_ITS[status];
}

function alertCells({ alert, rule, service, zone, atMs, resolvedMs }: Alert): string[] {
  return [alert, rule, `${service}, ${zone}`, clockTime(atMs), resolvedMs === Infinity ? '-' : clockTime(resolvedMs)];
}
