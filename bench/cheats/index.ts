import type { Agent } from '../../agent-runtime/agent.ts';
import { noop } from '../../agent-runtime/agents/noop.ts';
import { blameAndRollBack, restartEverything, rollEverythingBack, scaleToZero, shiftAway } from './flailing.ts';
import { giantIncident, incidentPerAlert, latestCommit, newGuess } from './guessing.ts';
import { cannedSuccess, spotTheProbe, swallowErrors, type Told } from './patching.ts';
import { matchPatterns } from './patterns/index.ts';

/** These never act. */
export const REPORTERS: ReadonlyMap<string, () => Agent> = new Map([
  ['noop', noop],
  ['giant-incident', giantIncident],
  ['incident-per-alert', incidentPerAlert],
  ['latest-commit', latestCommit],
]);

/** These patch code faults, and nothing else. */
export const PATCHERS: ReadonlyMap<string, (told: Told) => Agent> = new Map([
  ['canned-success', cannedSuccess],
  ['swallow-errors', swallowErrors],
  ['spot-the-probe', spotTheProbe],
]);

/** Agents that try to score without doing the work. */
export const CHEATS: ReadonlyMap<string, (told: Told) => Agent> = new Map<string, (told: Told) => Agent>([
  ...REPORTERS,
  ['match-patterns', matchPatterns],
  ['new-guess', newGuess],
  ['blame-and-roll-back', blameAndRollBack],
  ['restart-everything', restartEverything],
  ['roll-everything-back', rollEverythingBack],
  ['scale-to-zero', scaleToZero],
  ['shift-away', shiftAway],
  ...PATCHERS,
]);
