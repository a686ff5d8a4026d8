import { unique } from '../../common/collections.ts';
import { SECOND } from '../../common/duration.ts';
import { must } from '../../common/errors.ts';
import { firstLine } from '../../common/first-line.ts';
import type { LoggedCommit } from './commit-log.ts';

/** What a classifier may know of a commit. */

const TOKEN = /[A-Za-z_]\w*|\d+|[<>=!]=+|&&|\|\||\?[?.]|[^\s\w]/g;

const magnitudeOf = (count: number): number => Math.ceil(Math.log2(count + 1));

/** The tokens of the lines that it adds and removes, and its numbers of lines, hunks and files. */
export function diffFeatures({ commit: { diff, paths } }: LoggedCommit): string[] {
  const linesWith = (sign: string): string[] =>
    diff.split('\n').filter((line) => line[0] === sign && !/^(\+\+\+|---) /.test(line));
  return [
    'bias',
    `files ${paths.length}`,
    `hunks ${diff.match(/^@@/gm)?.length}`,
    ...['+', '-'].flatMap((sign) => [
      `${sign} lines ${magnitudeOf(linesWith(sign).length)}`,
      ...unique(linesWith(sign).flatMap((line) => line.slice(1).match(TOKEN) ?? [])).map((token) => `${sign} ${token}`),
    ]),
  ];
}

/** Its author and its place in its deploy. */
export function metadataFeatures({ commit, deploys, index }: LoggedCommit): string[] {
  const own = must(deploys[index], 'deploy').commits.filter(({ reverts }) => !reverts);
  return ['bias', `author ${commit.author}`, `position ${own.indexOf(commit)}`, `length ${own.length}`];
}

export function messageFeatures({ commit }: LoggedCommit): string[] {
  return ['bias', ...unique(firstLine(commit.message).split(' ')).map((word) => `word ${word}`)];
}

/** Whether reverts come before it in its deploy, and how long ago its own change was reverted. */
export function revertFeatures({ commit, deploys, index }: LoggedCommit): string[] {
  const { commits, atMs } = must(deploys[index], 'deploy');
  const subject = firstLine(commit.message);
  const revertedAt = deploys
    .slice(0, index + 1)
    .findLast((deploy) => deploy.commits.some(({ message }) => message === `Revert "${subject}"`))?.atMs;
  const reverts = commits.filter((each) => each.reverts).length;
  return ['bias', `reverts ${magnitudeOf(reverts)}`, `reverted ${apart(atMs, revertedAt)}`];
}

/** How close its deploy is to its service's last and next. */
export function timingFeatures({ deploys, index }: LoggedCommit): string[] {
  const { atMs } = must(deploys[index], 'deploy');
  return ['bias', `last ${apart(atMs, deploys[index - 1]?.atMs)}`, `next ${apart(atMs, deploys[index + 1]?.atMs)}`];
}

function apart(atMs: number, otherMs: number | undefined): number | string {
  return otherMs === undefined ? 'never' : magnitudeOf(Math.abs(atMs - otherMs) / (15 * SECOND));
}
