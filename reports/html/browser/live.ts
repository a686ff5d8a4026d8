import { forgetChoice, showChosen } from './choosing.ts';
import { ask, liveRun, takeToken } from './source.ts';

const REFRESH_MS = 2000;

let shown = { path: '', source: '' };

function say(text: string): void {
  const status = document.getElementById('connection');
  if (status && status.textContent !== text) status.textContent = text;
}

export function complain(error: unknown): void {
  say(error instanceof TypeError ? 'the daemon does not answer' : String((error as Error).message));
}

function pathNow(): string {
  return liveRun() ? `runs/${liveRun()}` : 'queue';
}

/** The reader's place is kept: the focus, the scrolling and the open panel. */
async function refresh(): Promise<void> {
  const path = pathNow();
  const source = await ask(path);
  const main = document.querySelector('main');
  const focused = document.activeElement;
  const same = path === shown.path;
  say('live');
  // A list that is open would be closed.
  if (!main || path !== pathNow() || (same && (source === shown.source || focused?.matches('select:hover')))) return;
  const [panel, scrollLeft] = [document.getElementById('panel'), document.getElementById('timeline')?.scrollLeft];
  main.innerHTML = source;
  shown = { path, source };
  document.title = main.querySelector('h1')?.textContent ?? 'marathon';
  if (!same) forgetChoice();
  if (same && panel) document.getElementById('panel')?.replaceWith(panel);
  if (same) document.getElementById('timeline')?.scrollTo({ left: scrollLeft });
  const again = focused?.isConnected ? focused : document.getElementById(focused?.id ?? '');
  if (same && again instanceof HTMLElement) again.focus({ preventScroll: true });
  await showChosen();
}

export async function stayLive(): Promise<never> {
  takeToken();
  addEventListener('hashchange', () => (takeToken(), void refresh().catch(complain)));
  for (; ; await new Promise((wake) => setTimeout(wake, REFRESH_MS)))
    if (!document.hidden) await refresh().catch(complain);
}
