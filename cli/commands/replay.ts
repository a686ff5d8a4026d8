import { type Bundle, readBundle } from '../../bundles/read.ts';
import { clockTime } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import type { Replay } from '../../orchestrator/runs/replay.ts';
import { bar } from '../../reports/progress.ts';
import { storyLines } from '../../reports/story.ts';
import { summaryOf } from '../../reports/summary.ts';
import { printable } from '../../reports/text.ts';
import { storiesOf } from '../../scoring/story.ts';
import { EXIT, exitWith, forEachBundle, printJson, printLines } from '../exit.ts';
import { reviewedResultOf } from '../results.ts';
import { StatusLine } from '../status-line.ts';

const EVENT_CHARS_SHOWN = 400;

interface Flags {
  json?: boolean;
  fault?: string;
  strict?: boolean;
  faultPack?: string[];
  app?: string;
}

export async function replay(paths: string[], flags: Flags): Promise<void> {
  await forEachBundle(paths, (path) =>
    flags.fault === undefined ? confirm(readBundle(path), flags) : printStory(readBundle(path), flags.fault, flags),
  );
}

async function confirm(bundle: Bundle, { json, strict, faultPack = [], app }: Flags): Promise<void> {
  const { replay: replayBundle } = await import('../../orchestrator/runs/replay.ts');
  const { privatePartsOf } = await import('../../config/private-parts.ts');
  const { packs, appFolder } = privatePartsOf(bundle, faultPack, app);
  const endMs = Math.max(1, bundle.events.at(-1)?.atMs ?? 0);
  const status = new StatusLine();
  const replayed = await replayBundle(
    bundle,
    ({ atMs }) => status.update(atMs / endMs, () => `${bar(Math.min(1, atMs / endMs))} replayed ${clockTime(atMs)}`),
    packs,
    appFolder,
  ).finally(() => status.clear());
  const result = replayed.confirmed === null ? reviewedResultOf(bundle) : undefined;
  if (json) printJson({ ...result, ...replayed });
  else printLines([...linesOf(replayed).map(printable), ...(result ? ['', summaryOf(result)] : [])]);
  if (replayed.confirmed === false || (strict && !replayed.confirmed)) exitWith(EXIT.failed);
}

function linesOf({ bundle, events, evidenceSha256, difference, obstacle }: Replay): string[] {
  if (obstacle) return [`${bundle}: NOT REPLAYED, only rescored`, `  ${obstacle}`];
  if (!difference) {
    return [
      `${bundle}: confirmed, ${events} events, evidence ${evidenceSha256}`,
      '  The recorded inputs give this evidence. That does not prove which agent or model sent them.',
    ];
  }
  const shown = (line: string | null): string => line?.slice(0, EVENT_CHARS_SHOWN) ?? '(nothing)';
  return [
    `${bundle}: DIFFERS at ${difference.member === 'events.jsonl' ? `event ${difference.seq}` : `line ${difference.seq + 1} of ${difference.member}`}`,
    `  sealed:   ${shown(difference.sealed)}`,
    `  replayed: ${shown(difference.replayed)}`,
  ];
}

function printStory(bundle: Bundle, asked: string, { json }: Flags): void {
  const id = asked
    .trim()
    .toUpperCase()
    .replace(/^(?=\d)/, 'F');
  const result = reviewedResultOf(bundle);
  const stories = storiesOf(bundle.events, bundle.inputs());
  const story = stories.get(id)?.();
  if (!story) {
    const ids = [...stories.keys()];
    const why =
      result.leftOut.find((fault) => fault.id === id)?.error ??
      (ids.length > 0 ? `its faults are ${ids[0]} to ${ids.at(-1)}` : 'it has none');
    throw new InputError(`${bundle.path}: has no fault ${asked}; ${why}`);
  }
  const verdicts = result.faults.find((fault) => fault.id === id);
  const adjudications = result.adjudications?.filter(({ fault }) => fault === id);
  if (json) printJson({ bundle: bundle.path, ...story, verdicts: verdicts ?? null, adjudications });
  else printLines(storyLines(story, verdicts, adjudications));
}
