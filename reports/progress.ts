import { clockTime } from '../common/duration.ts';
import { fractionOf, type Standing } from '../scoring/standing.ts';
import { percent } from './text.ts';

const BAR_WIDTH = 16;

export function progressLine(standing: Standing): string {
  const { nowMs, injectedFaults, plannedFaults, activeFaults, firingAlerts, usersOk } = standing;
  const faults = `faults ${injectedFaults}/${plannedFaults} (${activeFaults} on)`;
  return `${bar(fractionOf(standing))} ${clockTime(nowMs)}  ${faults}  alerts ${firingAlerts}  users ok ${percent(usersOk)}`;
}

export function bar(fraction: number): string {
  return `[${'#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '.')}]`;
}
