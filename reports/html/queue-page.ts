import { basename } from 'node:path';
import { clockTime } from '../../common/duration.ts';
import { fractionOf, type Standing } from '../../scoring/standing.ts';
import { percent } from '../text.ts';
import { tableOf } from './blocks.ts';
import { type Markup, markup } from './markup.ts';
import { pageOf } from './page.ts';

export interface QueuedRun {
  id: number;
  path: string;
  state: string;
  detail: string | null;
  standing: Standing | null;
  result: { score: number } | null;
}

/** It has no data of its own. Its script asks the daemon for the queue or a run, again and again. */
export function livePage(): string {
  return pageOf('marathon', markup`<noscript>This page needs JavaScript.</noscript>`, { live: true });
}

export function queueMain(runs: readonly QueuedRun[]): Markup {
  const rows = runs
    .toReversed()
    .map(({ id, path, state, detail, standing, result }) => [
      markup`<a id="run-${id}" href="#run=${id}">${id}: ${basename(path)}</a>`,
      markup`${state}${detail && markup`<br><small class="quiet">${detail}</small>`}`,
      standing &&
        markup`<span class="gauge"><i style="width:${percent(fractionOf(standing))}"></i></span> ${clockTime(standing.nowMs)}`,
      standing && `${standing.injectedFaults} of ${standing.plannedFaults}`,
      state === 'running' && standing && percent(standing.usersOk),
      result?.score.toFixed(1),
    ]);
  const head = ['run', 'state', 'progress', 'faults', 'users ok', 'score'];
  return markup`<h1>Queue</h1>${rows.length > 0 ? tableOf([head, ...rows], 3) : markup`<p>It is empty. Add a run with <code>marathon submit</code>.</p>`}`;
}

/** For a run that has no evidence to show. */
export function waitingMain({ path, state, detail }: QueuedRun): Markup {
  return markup`<h1>${basename(path)}</h1><p>It is ${state}, and has no evidence to show. ${detail}</p>`;
}
