import { eventsOf, type JourneyCount } from '../../bundles/evidence.ts';
import { groupBy, round, sum, unique } from '../../common/collections.ts';
import { clockTime, MINUTE, SECOND } from '../../common/duration.ts';
import { lostAt, STAGE_NOUNS, STAGES } from '../../scoring/funnel.ts';
import { type Fault, type History, historyOf } from '../../scoring/history.ts';
import type { FaultResult } from '../../scoring/score.ts';
import { type Content, type Markup, markup } from './markup.ts';
import type { RunView } from './run-view.ts';

/** A long run is scrolled, and never squeezed below this. */
const PIXELS_PER_MINUTE = 10;
const MARK_PIXELS = 13;
const SAMPLE_MS = 30 * SECOND;

/** Fault lifetimes, one lane for each target, over user health, alerts and interventions. */
export function timelineOf({ result, events, baseline, plannedMs }: RunView): Markup {
  const history = historyOf(events);
  const axis = new Axis(Math.max(plannedMs ?? history.endMs, MINUTE));
  // A task's faults do not go through a marathon's stages.
  const results = new Map((result.task ? [] : result.faults).map((fault) => [fault.id, fault]));
  const outcomeOf = (fault: Fault): Outcome =>
    result.task
      ? { kind: 'open', words: 'see above' }
      : outcome(
          results.get(fault.fault),
          result.rerun !== undefined || result.leftOut.some(({ id }) => id === fault.fault),
        );
  const [faultsOn, actionsOn] = [
    groupBy(history.faults, ({ target }) => target),
    groupBy(history.interventions, ({ target }) => target),
  ];
  const lanes = unique([...faultsOn.keys(), ...actionsOn.keys()])
    .sort()
    .map((target) =>
      row('lane', target, [
        (faultsOn.get(target) ?? []).map((fault) => bar(axis, fault, outcomeOf(fault), results.get(fault.fault))),
        axis.ticks(actionsOn.get(target) ?? []),
      ]),
    );
  const firing = firingCounts(history);
  const most = firing.reduce((highest, [, count]) => Math.max(highest, count), 1);
  const counts = eventsOf(events, 'journeys.counted');
  const withoutAgent = baseline?.filter(({ fromMs }) => fromMs <= (counts.at(-1)?.fromMs ?? -1)) ?? [];
  const options = history.faults.map(
    (fault) => markup`<option value="${fault.fault}">${labelOf(fault, outcomeOf(fault))}</option>`,
  );
  return markup`
<h2>Timeline</h2>
<ul class="legend">${!result.task && OF_THE_STAGES}<li><i class="tick"></i>intervention</li><li><i class="stroke"></i>users ok</li>${!result.task && !result.rerun && markup`<li><i class="stroke without"></i>with no agent</li>`}</ul>
<div class="timeline" id="timeline" role="group" aria-label="Faults over time. The arrow keys move between them, and Enter chooses one.">
<div class="rows" style="min-width:calc(var(--label) + ${Math.round((axis.lengthMs / MINUTE) * PIXELS_PER_MINUTE)}px);--grid:${axis.percent(axis.stepMs)}%">
${row('axis', '', axis.labels())}
${lanes}
${row('chart tall', markup`users ok<small>0 to 100%</small>`, axis.chart('The share of journeys that were right and quick', [axis.line('without', healthOf(withoutAgent)), axis.line('with', healthOf(counts))]))}
${row('chart', markup`alerts firing<small>0 to ${most}</small>`, axis.chart(`Alerts firing, at most ${most}`, axis.line('area', [[0, 0], ...firing.map(([atMs, count]): Point => [atMs, count / most]), [history.endMs, 0]])))}
${row('actions', 'interventions', axis.ticks([...history.interventions, ...history.forbidden]))}
</div></div>
<p><label>Fault <select id="chooser"><option value="">Choose one here or on the timeline</option>${options}</select></label></p>`;
}

const OF_THE_STAGES = markup`
<li><i class="swatch won"></i>all three stages</li><li><i class="swatch lost"></i>lost</li><li><i class="swatch open"></i>not scored</li>
${STAGES.map((stage) => markup`<li><i class="mark">${stage[0]?.toUpperCase()}</i>${stage}</li>`)}`;

interface Outcome {
  kind: 'won' | 'lost' | 'open';
  words: string;
}

function outcome(result: FaultResult | undefined, leftOut: boolean): Outcome {
  if (!result) return { kind: 'open', words: leftOut ? 'left out' : 'still active' };
  const stage = lostAt(result);
  return stage ? { kind: 'lost', words: `lost at ${STAGE_NOUNS[stage]}` } : { kind: 'won', words: 'all three stages' };
}

function labelOf({ fault, mechanism, target }: Fault, { words }: Outcome): string {
  return `${fault} ${mechanism} on ${target}: ${words}`;
}

function row(kind: string, label: Content, track: Content): Markup {
  return markup`<div class="row ${kind}"><div class="label">${label}</div><div class="track">${track}</div></div>\n`;
}

/** Marks that would cover each other stand side by side, in the order of their times. */
function bar(axis: Axis, fault: Fault, its: Outcome, result: FaultResult | undefined): Markup {
  const lengthMs = Math.min(Math.max(fault.deadlineMs, fault.cleanedMs), axis.lengthMs) - fault.atMs;
  const reached = STAGES.flatMap((stage) => {
    const seconds = result?.reachedAtSeconds[stage];
    return seconds === undefined ? [] : { stage, share: (seconds * SECOND - fault.atMs) / lengthMs };
  }).sort((a, b) => a.share - b.share);
  let before = `${-MARK_PIXELS}px`;
  const marks = reached.map(({ stage, share }, index) => {
    before = `max(${round(100 * share, 1)}% - ${MARK_PIXELS / 2}px, ${before} + ${MARK_PIXELS}px)`;
    return markup`<i class="mark" style="left:min(${before}, 100% - ${(reached.length - index) * MARK_PIXELS}px)">${stage[0]?.toUpperCase()}</i>`;
  });
  const label = `${labelOf(fault, its)}, from ${clockTime(fault.atMs)}`;
  return markup`<a href="#${fault.fault}" class="fault ${its.kind}" id="bar-${fault.fault}" data-choose="${fault.fault}" tabindex="-1" title="${label}" aria-label="${label}" style="left:${axis.percent(fault.atMs)}%;width:${axis.percent(lengthMs)}%">${marks}</a>`;
}

/** A time, and a height from 0 to 1. */
type Point = readonly [atMs: number, height: number];

function healthOf(counts: readonly JourneyCount[]): Point[] {
  return [...groupBy(counts, ({ fromMs }) => Math.floor(fromMs / SAMPLE_MS))].map(([index, within]) => [
    (index + 0.5) * SAMPLE_MS,
    1 - sum(within.map(({ failed, slow }) => failed + slow)) / Math.max(1, sum(within.map(({ total }) => total))),
  ]);
}

/** The number of firing alerts just before and just after each change. */
function firingCounts({ alerts, endMs }: History): [atMs: number, count: number][] {
  const changes = alerts.flatMap(({ atMs, resolvedMs }) => [
    { atMs, by: 1 },
    { atMs: Math.min(resolvedMs, endMs), by: -1 },
  ]);
  let count = 0;
  return [
    ...groupBy(
      changes.sort((a, b) => a.atMs - b.atMs),
      ({ atMs }) => atMs,
    ),
  ].flatMap(([atMs, same]) => [
    [atMs, count],
    [atMs, (count += sum(same.map(({ by }) => by)))],
  ]);
}

/** The run's time from left to right. Drawings are in seconds, and are stretched to the width that there is. */
class Axis {
  readonly lengthMs: number;
  readonly stepMs: number;

  constructor(lengthMs: number) {
    this.lengthMs = lengthMs;
    this.stepMs = MINUTE * (lengthMs > 40 * MINUTE ? 10 : lengthMs > 12 * MINUTE ? 5 : 1);
  }

  percent(ms: number): number {
    return round((100 * ms) / this.lengthMs, 4);
  }

  labels(): Markup[] {
    return Array.from({ length: Math.min(Math.floor(this.lengthMs / this.stepMs - 0.4) + 1, 2000) }, (_, index) => {
      const atMs = index * this.stepMs;
      return markup`<span style="left:${this.percent(atMs)}%">${clockTime(atMs).slice(0, -3)}</span>`;
    });
  }

  chart(description: string, paths: Content): Markup {
    const about = description ? markup`role="img" aria-label="${description}"` : markup`aria-hidden="true"`;
    return markup`<svg viewBox="0 0 ${this.lengthMs / SECOND} 100" preserveAspectRatio="none" ${about}>${paths}</svg>`;
  }

  line(kind: string, points: readonly Point[]): Content {
    const steps = points.map(([atMs, height]) => `${Math.round(atMs / SECOND)} ${Math.round(100 - 96 * height)}`);
    return steps.length > 0 && markup`<path class="${kind}" d="M${steps.join('L')}"/>`;
  }

  ticks(moments: readonly { atMs: number }[]): Content {
    const strokes = moments.map(({ atMs }) => `M${Math.round(atMs / SECOND)} 0v100`).join('');
    return strokes !== '' && this.chart('', markup`<path class="ticks" d="${strokes}"/>`);
  }
}
