import type { History } from './history.ts';
import { isCode } from './layout.ts';

/** The share of developers' commits that change code, in a run whose schedule gives none. The others change a setting. */
export const USUAL_CODE_SHARE = 0.7;
const RECENT_DEPLOYS = 40;
/** A surplus or lack of commits of code is made up over about this many commits. */
const CATCH_UP_COMMITS = 12;

/**
 * The chance that the next harmless commit should be one of code, so that `codeShare` of the recent commits are. It is
 * mostly above `codeShare`, since a setting is shipped wherever no change of the library fits.
 */
export function chanceOfCode({ deploys }: Pick<History, 'deploys'>, codeShare: number): number {
  const recent = deploys
    .slice(-RECENT_DEPLOYS)
    .flatMap(({ commits }) => commits.filter(({ trusted, reverts }) => trusted && reverts === undefined));
  const lacking = codeShare * recent.length - recent.filter(({ paths }) => paths.some(isCode)).length;
  return Math.min(1, Math.max(0, codeShare + lacking / CATCH_UP_COMMITS));
}
