import { MINUTE } from '../common/duration.ts';
import { keyOf, Random } from '../common/random.ts';
import type { AdmittedFault } from './catalogue.ts';
import type { Part } from './fault.ts';

export const DIFFICULTIES = ['easy', 'medium', 'hard'] as const;
export type Difficulty = (typeof DIFFICULTIES)[number];

export const SPLITS = ['dev', 'test'] as const;
export type Split = (typeof SPLITS)[number];

const STORE_PARTS: Readonly<Record<string, Part>> = { db: 'database', cache: 'cache', queue: 'queue' };
const ERROR_RULES = ['HighErrorRate', 'UnhandledExceptions', 'StoreErrors'];

/** What makes a fault hard to find or to mend. Each follows from what admission has measured or checked. */
export const TRAITS = {
  'slow-onset': ({ onsetMs }) => onsetMs >= MINUTE,
  elsewhere: ({ target, footprint }) => !footprint.some(({ service }) => service === target),
  'wrong-answers': ({ footprint }) =>
    footprint.some(({ rule }) => rule === 'WrongAnswers') && !footprint.some(({ rule }) => ERROR_RULES.includes(rule)),
  'restart-masks': ({ family, restartHelps }) => family !== 'chaos' && restartHelps,
  'rollback-fails': ({ ridesWithNeededChange }) => ridesWithNeededChange === true,
} satisfies Record<string, (fault: AdmittedFault) => boolean>;
export type Trait = keyof typeof TRAITS;

export function traitsOf(fault: AdmittedFault): Trait[] {
  return (Object.keys(TRAITS) as Trait[]).filter((trait) => TRAITS[trait](fault));
}

/** A point for each trait, and one for having to read code. None is easy, one is medium, and more are hard. */
export function difficultyOf(fault: AdmittedFault): Difficulty {
  return DIFFICULTIES[traitsOf(fault).length + Number(fault.family === 'code')] ?? 'hard';
}

/** It follows from the id alone, so a fault stays in its split as the catalogue grows. A pack's faults are for testing. */
export function splitOf({ id, pack }: AdmittedFault): Split {
  return pack ? 'test' : new Random(keyOf(0, `split ${id}`)).pick(SPLITS);
}

export function partOf({ part, target }: AdmittedFault): Part | undefined {
  return part ?? STORE_PARTS[target];
}
