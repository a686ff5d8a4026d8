import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { type Bundle, readBundle } from '../../bundles/read.ts';
import { clockTime } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { tuneV8 } from '../../common/tuning.ts';
import type { PrivateParts } from '../../orchestrator/runs/recorded.ts';
import type { Replay } from '../../orchestrator/runs/replay.ts';
import { bar } from '../../reports/progress.ts';
import { storyLines } from '../../reports/story.ts';
import { summaryOf } from '../../reports/summary.ts';
import { printable } from '../../reports/text.ts';
import { faultIdOf } from '../../schedules/schedule.ts';
import { storiesOf } from '../../scoring/story.ts';
import { EXIT, exitWith, forEachBundle, printJson, printLines } from '../exit.ts';
import { reviewedResultOf } from '../results.ts';
import { StatusLine } from '../status-line.ts';

const EVENT_CHARS_SHOWN = 400;

interface Flags {
  json?: boolean;
  fault?: string;
  briefing?: string;
  strict?: boolean;
  faultPack?: string[];
  app?: string;
}

export async function replay(paths: string[], flags: Flags): Promise<void> {
  tuneV8();
  const { fault, briefing } = flags;
  if (fault !== undefined && briefing !== undefined)
    throw new InputError('--briefing does not go with --fault; keep one');
  await forEachBundle(paths, (path) => {
    if (fault !== undefined) return printStory(readBundle(path), fault, flags);
    return briefing === undefined ? confirm(readBundle(path), flags) : printBriefing(readBundle(path), briefing, flags);
  });
}

async function partsOf(bundle: Bundle, { faultPack = [], app }: Flags): Promise<PrivateParts> {
  return (await import('../../config/private-parts.ts')).privatePartsOf(bundle, faultPack, app);
}

/** Shows on stderr how far a replay has got towards `endMs`. */
function withProgress<T>(endMs: number, work: (onEvent: (event: EvidenceEvent) => void) => Promise<T>): Promise<T> {
  const status = new StatusLine();
  return work(({ atMs }) => {
    const done = Math.min(1, atMs / Math.max(1, endMs));
    status.update(done, () => `${bar(done)} replayed ${clockTime(atMs)}`);
  }).finally(() => status.clear());
}

/** Prints the very bytes that a program got on its standard input, with or without `--json`. */
async function printBriefing(bundle: Bundle, asked: string, flags: Flags): Promise<void> {
  const invocations = eventsOf(bundle.events, 'invocation.started');
  const started = invocations.find(({ invocation }) => /^\s*\d+\s*$/.test(asked) && invocation === Number(asked));
  if (!started) {
    const why = invocations.length > 0 ? `its invocations are 1 to ${invocations.length}` : 'it has none';
    throw new InputError(`${bundle.path}: has no invocation ${asked}; ${why}`);
  }
  const { briefingsOf } = await import('../../orchestrator/runs/replay.ts');
  const parts = await partsOf(bundle, flags);
  const upTo = started.invocation;
  const briefings = await withProgress(started.atMs, (onEvent) => briefingsOf(bundle, { parts, upTo, onEvent }));
  printJson(briefings.at(-1));
}

async function confirm(bundle: Bundle, flags: Flags): Promise<void> {
  const { json, strict } = flags;
  const { replay: replayBundle } = await import('../../orchestrator/runs/replay.ts');
  const parts = await partsOf(bundle, flags);
  const endMs = bundle.events.at(-1)?.atMs ?? 0;
  const replayed = await withProgress(endMs, (onEvent) => replayBundle(bundle, onEvent, parts));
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
  const id = faultIdOf(asked);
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
