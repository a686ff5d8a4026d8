import { clockTime } from '../../common/duration.ts';
import type { ReviewedResult } from '../../scoring/adjudication.ts';
import type { Story } from '../../scoring/story.ts';
import { listingsOf } from '../filing.ts';
import { causeText, faultTitle, momentsOf, referenceFixText, settingText, traitTexts, verdictRows } from '../story.ts';
import { tableOf } from './blocks.ts';
import { type Markup, markup } from './markup.ts';
import { transcriptDetails } from './transcript.ts';

const LINE_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'quiet' };

/** The panel of the chosen fault. */
export function faultPanel(story: Story, { faults, task, adjudications }: ReviewedResult): Markup {
  const { fault, change, invocations } = story;
  const result = task ? undefined : faults.find(({ id }) => id === fault.fault);
  const moments = momentsOf(story).map(({ atMs, kind, text }) => [clockTime(atMs), kind, text]);
  const listings = listingsOf(story).map(
    ({ heading, note, rows }) =>
      markup`<section><h3>${heading}</h3><p class="quiet">${note}</p>${rows.length > 0 && tableOf(rows, Infinity)}</section>`,
  );
  const transcripts = invocations.map(transcriptDetails);
  return markup`
<h2>${faultTitle(story)}</h2>
<p class="quiet">${settingText(story)}</p>
${result ? tableOf([['stage', 'reached', 'why'], ...verdictRows(result, adjudications)], 3) : !task && markup`<p>It is not scored.</p>`}
<h3>Change</h3><p>${causeText(story)}</p>${change && diffOf(change.commit.diff)}<p>${[...traitTexts(story), referenceFixText(story)].join(' ')}</p>
<section><h3>Reports, deploys, actions and the probe</h3>${tableOf([['time', 'what', ''], ...moments], 3)}</section>
${listings}
<h3>The agent's transcript at that time</h3>${transcripts.length > 0 ? transcripts : markup`<p>It was not invoked.</p>`}`;
}

function diffOf(diff: string): Markup {
  const lines = diff.trimEnd().split('\n');
  const kindOf = (line: string): string => (/^(\+\+\+|---) /.test(line) ? 'quiet' : (LINE_KINDS[line.charAt(0)] ?? ''));
  return markup`<pre class="diff">${lines.map((line) => markup`<span class="${kindOf(line)}">${line}\n</span>`)}</pre>`;
}
