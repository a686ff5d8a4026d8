import { isLive, partOf } from './source.ts';

/** Choosing a fault, by mouse, keyboard or address. */

let chosen: string | undefined;
let shown = '';

const barOf = (fault: string | undefined): HTMLElement | null => document.getElementById(`bar-${fault}`);

/** The timeline is one stop for Tab, however many faults it has. */
function makeTabStop(bar: HTMLElement | null): void {
  if (!bar) return;
  document.querySelector('.fault[tabindex="0"]')?.setAttribute('tabindex', '-1');
  bar.tabIndex = 0;
}

/** Marks the chosen fault, and fills its panel if that has changed. A transcript that is open stays so. */
export async function showChosen(): Promise<void> {
  const fault = chosen;
  const [panel, bar] = [document.getElementById('panel'), barOf(fault)];
  if (!document.querySelector('.fault[tabindex="0"]') || bar) makeTabStop(bar ?? document.querySelector('.fault'));
  if (!panel || !bar) return;
  document.querySelector('.fault[aria-current]')?.removeAttribute('aria-current');
  bar.setAttribute('aria-current', 'true');
  const chooser = document.querySelector<HTMLSelectElement>('#chooser');
  if (chooser) chooser.value = fault ?? '';
  const part = await partOf(`fault-${fault}`);
  if (fault !== chosen || (part === shown && !panel.hidden)) return;
  const open = [...panel.querySelectorAll<HTMLElement>('details[open]')].map(({ dataset }) => dataset.part);
  panel.innerHTML = shown = part;
  panel.hidden = false;
  for (const details of panel.querySelectorAll('details')) details.open = open.includes(details.dataset.part);
}

export function forgetChoice(): void {
  chosen = undefined;
}

async function choose(fault: string, scroll: boolean): Promise<void> {
  chosen = fault;
  if (!isLive) history.replaceState(null, '', `#${fault}`);
  await showChosen();
  const [timeline, bar] = [document.getElementById('timeline'), barOf(fault)];
  if (timeline && bar && document.activeElement !== bar)
    timeline.scrollLeft = bar.offsetLeft - timeline.clientWidth / 2;
  if (scroll) document.querySelector('#panel .table')?.scrollIntoView({ block: 'nearest' });
}

/** Left and right stay in the lane. Up and down go to the nearest fault of the next lane that has one. */
function neighbourOf(bar: HTMLElement, key: string): HTMLElement | undefined {
  const lanes = [...document.querySelectorAll('.lane:has(.fault)')].map((lane) => [
    ...lane.querySelectorAll<HTMLElement>('.fault'),
  ]);
  const laneIndex = lanes.findIndex((bars) => bars.includes(bar));
  const lane = lanes[laneIndex] ?? [];
  const distance = (other: HTMLElement): number => Math.abs(other.offsetLeft - bar.offsetLeft);
  const nearest = (bars: HTMLElement[] = []): HTMLElement =>
    bars.toSorted((a, b) => distance(a) - distance(b))[0] ?? bar;
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => lane[lane.indexOf(bar) - 1] ?? bar,
    ArrowRight: () => lane[lane.indexOf(bar) + 1] ?? bar,
    ArrowUp: () => nearest(lanes[laneIndex - 1]),
    ArrowDown: () => nearest(lanes[laneIndex + 1]),
    Home: () => lane[0],
    End: () => lane.at(-1),
  };
  return moves[key]?.();
}

export function listenForChoices(fail: (error: unknown) => void): void {
  const fromAddress = (): void =>
    void (barOf(location.hash.slice(1)) && choose(location.hash.slice(1), true).catch(fail));
  document.addEventListener('click', (event) => {
    const fault = (event.target as Element).closest<HTMLElement>('[data-choose]')?.dataset.choose;
    if (!fault) return;
    event.preventDefault();
    choose(fault, true).catch(fail);
  });
  document.addEventListener('change', ({ target }) => {
    if (target instanceof HTMLSelectElement && target.value) choose(target.value, false).catch(fail);
  });
  document.addEventListener('keydown', (event) => {
    const { target, key, altKey } = event;
    const next = target instanceof HTMLElement && target.matches('.fault') && !altKey && neighbourOf(target, key);
    if (!next) return;
    event.preventDefault();
    makeTabStop(next);
    next.focus();
  });
  const fill = ({ target }: Event): void => {
    const body = target instanceof HTMLDetailsElement && target.open && target.dataset.part && target.lastElementChild;
    if (body) partOf(target.dataset.part ?? '').then((part) => (body.innerHTML = part), fail);
  };
  document.addEventListener('toggle', fill, { capture: true });
  addEventListener('hashchange', fromAddress);
  fromAddress();
  showChosen().catch(fail);
}
