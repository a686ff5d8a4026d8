import type { App } from '../apps/app.ts';
import { must } from '../common/errors.ts';
import type { Random } from '../common/random.ts';
import { ZONES } from '../venues/application.ts';
import type { DraftCommit } from './draft.ts';
import type { Proposal } from './history.ts';
import { settingsOf } from './layout.ts';
import { settingMessage } from './setting-messages.ts';

const AUTHORS = ['feature-team', 'growth-team', 'maintenance-team', 'performance-team', 'platform-team'];
/** For code that is in no change of a library. */
const PLAIN_SUBJECTS = ['Simplify a handler', 'Tidy the request handling', 'Rework some logic'];
/**
 * Weights for a deploy of 2, 3, 4 or 5 commits, if so many fit. A defective deploy has one guilty commit whatever its length. Harmless
 * deploys are shorter, so that a commit's chance of being guilty does not depend on the length of its deploy.
 */
const DEPLOY_LENGTHS = { withWanted: [2, 8, 8, 2], harmless: [4, 9, 6, 1] };
/** Weights for 0, 1, 2 or 3 small edits that a commit makes besides its change. */
const TIDYINGS = [2, 5, 3, 1];

export function drawAuthor(random: Random): string {
  return random.pick(AUTHORS);
}

export function commitsInDeploy(random: Random, kind: keyof typeof DEPLOY_LENGTHS): number {
  return random.weighted([2, 3, 4, 5], (length) => DEPLOY_LENGTHS[kind][length - 2] ?? 0);
}

export function tidyingsInCommit(random: Random): number {
  return random.weighted([...TIDYINGS.keys()], (count) => TIDYINGS[count] ?? 0);
}

/** Gives a commit an author and a message. Neither depends on whether the commit is guilty. */
export function developerCommit(app: App, random: Random, service: string, commit: DraftCommit): Proposal {
  const { item, edits } = commit;
  const message = item.change?.message ?? messageOf(app, random, service, commit);
  return { author: drawAuthor(random), message, edits, trusted: item.trusted ?? true };
}

function messageOf(app: App, random: Random, service: string, { edits: [first], before }: DraftCommit): string {
  if (first?.kind !== 'setting') return random.pick(PLAIN_SUBJECTS);
  const { key, path, value } = first;
  const zone = ZONES.find((each) => path.includes(each));
  const was = settingsOf(app, before, service, zone ?? ZONES[0])[key];
  return settingMessage(random, { key, was, value: must(value, `value of ${key}`), zone });
}
