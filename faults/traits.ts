import { DEPTH_TRAITS, type DepthTrait } from '../bundles/evidence.ts';
import { MINUTE } from '../common/duration.ts';
import { keyOf, Random } from '../common/random.ts';
import { isService } from '../venues/application.ts';
import type { AdmittedFault } from './catalogue.ts';
import type { Part } from './fault.ts';

export const DIFFICULTIES = ['easy', 'medium', 'hard'] as const;
export type Difficulty = (typeof DIFFICULTIES)[number];

export const SPLITS = ['dev', 'test'] as const;
export type Split = (typeof SPLITS)[number];

const STORE_PARTS: Readonly<Record<string, Part>> = { db: 'database', cache: 'cache', queue: 'queue' };
const ERROR_RULES = ['HighErrorRate', 'UnhandledExceptions', 'StoreErrors'];

/** What makes a fault hard to find or to repair. Each trait follows from what admission has measured or checked. */
export const TRAITS = {
  dormant: ({ dormancy }) => dormancy !== undefined,
  distant: ({ target, partner, footprint }) =>
    isService(target) &&
    footprint.length > 0 &&
    !footprint.some(({ service }) => service === target || service === partner),
  'two-changes': ({ partner }) => partner !== undefined,
  'no-way-back': ({ needsForwardPatch }) => needsForwardPatch === true,
  residue: ({ residue }) => residue !== undefined,
  'slow-onset': ({ onsetMs }) => onsetMs >= MINUTE,
  elsewhere: ({ target, footprint }) => !footprint.some(({ service }) => service === target),
  'wrong-answers': ({ footprint }) =>
    footprint.some(({ rule }) => rule === 'WrongAnswers') && !footprint.some(({ rule }) => ERROR_RULES.includes(rule)),
  'restart-masks': ({ family, restartHelps }) => family !== 'chaos' && restartHelps,
  'rollback-fails': ({ shipsWithNeededChange }) => shipsWithNeededChange === true,
} satisfies Record<string, (fault: AdmittedFault) => boolean>;
export type Trait = keyof typeof TRAITS;

export function traitsOf(fault: AdmittedFault): Trait[] {
  return (Object.keys(TRAITS) as Trait[]).filter((trait) => TRAITS[trait](fault));
}

export function depthTraitsOf(fault: AdmittedFault): DepthTrait[] {
  return DEPTH_TRAITS.filter((trait) => TRAITS[trait](fault));
}

/**
 * A fault gets a point for each trait and one for being in code: 0 is easy, 1 is medium, and more is hard. A distant
 * fault has its point already, for `elsewhere`.
 */
export function difficultyOf(fault: AdmittedFault): Difficulty {
  const counted = traitsOf(fault).filter((trait) => trait !== 'distant');
  return DIFFICULTIES[counted.length + Number(fault.family === 'code')] ?? 'hard';
}

/** The split depends only on the id, so it does not change as the catalogue grows. A pack's faults are all `test`. */
export function splitOf({ id, pack }: AdmittedFault): Split {
  return pack ? 'test' : new Random(keyOf(0, `split ${id}`)).pick(SPLITS);
}

export function partOf({ part, target }: AdmittedFault): Part | undefined {
  return part ?? STORE_PARTS[target];
}
