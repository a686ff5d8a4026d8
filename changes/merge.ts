import { diffArrays } from 'diff';
import { boundedPairCache } from '../common/collections.ts';

/** Replaces the base's lines from `start` up to `end`. If the two are equal, it only inserts. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

const diffs = boundedPairCache<Hunk[]>(300, 20);

/**
 * Merges two versions of a text that each come from `base`. The result is undefined if they change the same line, or if
 * both have made the same change. Unlike git, it takes changes to neighbouring lines, and two insertions at one place:
 * services are so short that most changes would otherwise conflict.
 */
export function mergeLines(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base) return theirs;
  const [left, right] = [hunksOf(base, ours), hunksOf(base, theirs)];
  if (left.some((one) => right.some((other) => collide(one, other)))) return undefined;
  const lines = base.split('\n');
  const inOrder = [...left, ...right].sort((a, b) => a.start - b.start || a.end - b.end);
  for (const hunk of inOrder.reverse()) lines.splice(hunk.start, hunk.end - hunk.start, ...hunk.lines);
  return lines.join('\n');
}

function collide(one: Hunk, other: Hunk): boolean {
  const overlap = one.start < other.end && other.start < one.end;
  return overlap || (one.start === other.start && one.lines.join('\n') === other.lines.join('\n'));
}

function hunksOf(base: string, changed: string): Hunk[] {
  return diffs(base, changed, () => {
    const hunks: Hunk[] = [];
    let line = 0;
    let open: Hunk | undefined;
    for (const { added, removed, value } of diffArrays(base.split('\n'), changed.split('\n'))) {
      if (!added && !removed) open = undefined;
      else if (!open) hunks.push((open = { start: line, end: line, lines: [] }));
      if (added) open?.lines.push(...value);
      else line += value.length;
      if (open) open.end = line;
    }
    return hunks;
  });
}
