import { basename } from 'node:path';
import { eventsOf } from '../../bundles/evidence.ts';
import { groupBy } from '../../common/collections.ts';
import { plural } from '../../common/plural.ts';
import { storiesOf } from '../../scoring/story.ts';
import { agentFiguresOf, titleOf } from '../summary.ts';
import { factsOf, tableOf } from './blocks.ts';
import { faultPanel } from './fault-panel.ts';
import { type Markup, markup } from './markup.ts';
import { overviewOf, rerunOverviewOf, taskOverviewOf } from './overview.ts';
import { packedPart, pageOf } from './page.ts';
import type { RunView } from './run-view.ts';
import { timelineOf } from './timeline.ts';
import { transcriptOf } from './transcript.ts';

const MAX_TOOLS_SHOWN = 40;

/** A run's report, in one file that needs no network. */
export function runPage(view: RunView): string {
  const packed = [...partsOf(view)].map(([id, make]) => packedPart(id, make()));
  return pageOf(titleOf(view.result), runMain(view), { packed });
}

export function runMain(view: RunView): Markup {
  const { result } = view;
  const { bundle, evidenceSha256, scorerVersion, servedModels, providerHealth, isolation, resumptions } = result;
  const health = [
    ...agentFiguresOf(result),
    ...(providerHealth ? [] : [['Provider', 'marathon itself asked no provider']]),
    ...(servedModels.length > 0 ? [['Served by', servedModels.join(', ')]] : []),
    ...(isolation ? [['Isolation', isolation]] : []),
    ...(resumptions.length > 0 ? [['Resumed', `${plural(resumptions.length, 'time')}`]] : []),
  ];
  return markup`
${result.task ? taskOverviewOf(view, result.task) : result.rerun ? rerunOverviewOf(view, result.rerun) : overviewOf(view)}
${timelineOf(view)}
<section id="panel" class="card" tabindex="-1" aria-label="The chosen fault" hidden></section>
<div class="columns">
<div><h2>Tool use</h2>${toolUseOf(view)}</div>
<div><h2>Provider health</h2>${factsOf(health)}</div>
</div>
${evidenceSha256 && markup`<footer class="quiet">${basename(bundle)}, scorer ${scorerVersion}, evidence ${evidenceSha256}</footer>`}`;
}

/** What the page shows only when it is asked for, by id. */
export function partsOf(view: RunView): Map<string, () => Markup> {
  const { events, result } = view;
  const parts = new Map<string, () => Markup>();
  for (const [id, tell] of storiesOf(events, view.inputs)) parts.set(`fault-${id}`, () => faultPanel(tell(), result));
  for (const { invocation } of eventsOf(events, 'invocation.started'))
    parts.set(`transcript-${invocation}`, () => transcriptOf(view.transcript(invocation)));
  return parts;
}

function toolUseOf({ events }: RunView): Markup {
  const tools = [...groupBy(eventsOf(events, 'tool.called'), ({ tool }) => tool)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  if (tools.length === 0) return markup`<p>The agent called no tool.</p>`;
  const failures = ['invalid', 'refused', 'forbidden'];
  const rows = tools
    .slice(0, MAX_TOOLS_SHOWN)
    .map(([tool, calls]) => [
      tool,
      calls.length,
      ...failures.map((failure) => calls.filter(({ status }) => status === failure).length),
    ]);
  const rest =
    tools.length > MAX_TOOLS_SHOWN &&
    markup`<p class="quiet">It called ${plural(tools.length - MAX_TOOLS_SHOWN, 'more name')}.</p>`;
  return markup`${tableOf([['tool', 'calls', ...failures], ...rows])}${rest}`;
}
