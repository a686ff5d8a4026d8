import { eventsOf } from '../../bundles/evidence.ts';
import { clockTime } from '../../common/duration.ts';
import { plural } from '../../common/plural.ts';
import { funnelOf, STAGES } from '../../scoring/funnel.ts';
import type { RerunResult } from '../../scoring/rerun.ts';
import type { FaultResult } from '../../scoring/score.ts';
import type { TaskResult } from '../../scoring/tasks/task.ts';
import { adviceFor } from '../advice.ts';
import { outcomeText } from '../rerun.ts';
import { adjudicationText } from '../story.ts';
import { figuresOf, funnelRows, harmText, RESCORED, rescoringRows, titleOf } from '../summary.ts';
import { headlineOf, taskBlocks } from '../tasks.ts';
import { blocksOf, factsOf, tableOf, warningOf } from './blocks.ts';
import { type Markup, markup } from './markup.ts';
import type { RunView } from './run-view.ts';
import { transcriptDetails } from './transcript.ts';

/** The first screen: the score and the harm to users, the funnel, and where most faults were lost. */
export function overviewOf({ result, events, plannedMs }: RunView): Markup {
  const { score, faults, notes, adjudications = [] } = result;
  const soFar =
    plannedMs !== undefined &&
    `So far: ${clockTime(events.at(-1)?.atMs ?? 0)} of ${clockTime(plannedMs)}. Only faults that are over count.`;
  const reviews = adjudications.map((each) => [
    markup`<a href="#${each.fault}" data-choose="${each.fault}">${each.fault}</a>`,
    each.stage,
    adjudicationText(each),
  ]);
  return markup`
<h1>${titleOf(result)}</h1>
${soFar && markup`<p class="quiet" id="so-far">${soFar}</p>`}
${notes.map(warningOf)}
<section class="overview" aria-label="Summary">
<div class="card"><h2>Score</h2><p class="score"><b id="score">${faults.length > 0 || !soFar ? score.toFixed(1) : '–'}</b> of 100</p>
<p id="harm"><b>${harmText(result)}</b></p>
<p class="quiet">A fault earns a third for each stage that it passes, in order.</p></div>
<div class="card"><h2>Funnel</h2>${funnel(faults)}</div>
<div class="card" id="loss"><h2>Where faults were lost</h2>${loss(faults)}</div>
</section>
<div class="columns">${tableOf(
    funnelRows(result)
      .filter(({ length }) => length > 0)
      .map((row) => row.map((cell) => cell.replace('> ', ''))),
  )}${factsOf(figuresOf(result))}</div>
${result.sealed && [warningOf(RESCORED), tableOf(rescoringRows(result))]}
${reviews.length > 0 && markup`<h2>Reviews</h2><p class="quiet">They do not change the score.</p>${tableOf([['fault', 'stage', ''], ...reviews], 3)}`}`;
}

/** The first screen of a rerun: its verdicts beside those of its parent, and no score. */
export function rerunOverviewOf({ result }: RunView, { faults }: RerunResult): Markup {
  const rows = faults.map(({ id, before, after }) => [
    markup`<a href="#${id}" data-choose="${id}">${id}</a>`,
    outcomeText(before),
    outcomeText(after),
  ]);
  return markup`
<h1>${titleOf(result)}</h1>
${result.notes.map(warningOf)}
<section class="card" aria-label="Summary">${tableOf([['fault', 'before', 'after'], ...rows], 3)}</section>
${result.sealed && [warningOf(RESCORED), tableOf(rescoringRows(result))]}`;
}

/** The first screen of an episode, arena task or drill, which has no verdict until it ends. */
export function taskOverviewOf({ result, events, plannedMs }: RunView, task: TaskResult): Markup {
  const verdict = markup`<p class="finding" id="verdict">${headlineOf(task)}</p>${blocksOf(taskBlocks(task, result.faults))}`;
  const transcripts = eventsOf(events, 'invocation.started').map(transcriptDetails);
  return markup`
<h1>${titleOf(result)}</h1>
${result.notes.map(warningOf)}
<section class="card" aria-label="Summary">${plannedMs === undefined ? verdict : markup`<p id="so-far">It is still going.</p>`}</section>
${result.sealed && [warningOf(RESCORED), tableOf(rescoringRows(result))]}
<h2>Transcript</h2>${transcripts}`;
}

function funnel(faults: readonly FaultResult[]): Markup {
  const steps = [faults.length, ...funnelOf(faults)].map((count, step) => {
    const width = (100 * count) / Math.max(1, faults.length);
    return markup`<li><span>${STAGES[step - 1] ?? 'injected'}</span><span class="gauge"><i style="width:${width.toFixed(1)}%"></i></span><b>${count}</b></li>`;
  });
  return markup`<ol class="funnel">${steps}</ol>`;
}

function loss(faults: readonly FaultResult[]): Markup {
  const advice = adviceFor(faults);
  if (!advice)
    return markup`<p class="finding">${faults.length > 0 ? 'None was lost.' : 'No fault has been scored.'}</p>`;
  const causes = advice.causes.map(
    ({ text, faults: ids }) =>
      markup`<p><b>${plural(ids.length, 'fault')}:</b> ${text} <a href="#${ids[0]}" data-choose="${ids[0]}">See ${ids[0]}</a></p>`,
  );
  return markup`<p class="finding">${advice.headline}</p>${causes}`;
}
