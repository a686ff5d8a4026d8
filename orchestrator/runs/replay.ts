import type { Briefing } from '../../agent-runtime/agent.ts';
import type { InputSource } from '../../agent-runtime/gateway.ts';
import { journalSource } from '../../agent-runtime/journal-source.ts';
import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { sandboxKillsIn } from '../../bundles/inputs.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { type Bundle, linesOf } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { canonicalJson } from '../../common/hash.ts';
import { play } from '../engine/play.ts';
import type { RunSpec } from '../engine/spec.ts';
import type { Start } from '../engine/start.ts';
import { playPaired } from './paired.ts';
import { type PrivateParts, recordedSpec, replayObstacle } from './recorded.ts';

const NO_PARTS: PrivateParts = { packs: [], appFolder: undefined };

/** The first line of a member that differs, in the bundle and in the replay. Null means that there is no such line. */
interface Difference {
  member: string;
  seq: number;
  sealed: string | null;
  replayed: string | null;
}

export interface Replay {
  bundle: string;
  evidenceSha256: string;
  /** Null if it could not be replayed. `obstacle` then says what that would take. */
  confirmed: boolean | null;
  obstacle?: string | undefined;
  /** How many events were the same. */
  events: number;
  difference?: Difference | undefined;
}

/** Feeds a bundle's agent inputs to a fresh world, and compares the evidence, the schedule and the paired run. */
export async function replay(
  bundle: Bundle,
  onEvent?: (event: EvidenceEvent) => void,
  parts: PrivateParts = NO_PARTS,
): Promise<Replay> {
  const { path, evidenceSha256, baseline } = bundle;
  const obstacle = replayObstacle(bundle, parts);
  if (obstacle) return { bundle: path, evidenceSha256, confirmed: null, obstacle, events: 0 };
  const spec = recordedSpec(bundle, parts);
  const stop = new AbortController();
  const paired = baseline?.length ? playPaired(spec, stop.signal) : undefined;
  // If the evidence differs, the paired run is aborted and never awaited.
  paired?.catch(() => undefined);
  try {
    const { events, difference: inEvents } = await compareEvents(bundle, spec, { onEvent });
    const schedule: unknown = JSON.parse(String(bundle.member(MEMBER.schedule) ?? null));
    const difference =
      inEvents ??
      firstDifference(MEMBER.schedule, [schedule], [spec.schedule]) ??
      (paired && firstDifference(MEMBER.baseline, baseline ?? [], await paired));
    return { bundle: path, evidenceSha256, confirmed: !difference, events, difference };
  } finally {
    stop.abort();
  }
}

interface Watch {
  onEvent?: ((event: EvidenceEvent) => void) | undefined;
  /** The replay ends once this invocation has begun. */
  upTo?: number | undefined;
}

/**
 * What the agent was given at each invocation, in order. A bundle does not hold that, so this replays it. It throws if
 * that cannot be done, or gives other evidence.
 */
export async function briefingsOf(bundle: Bundle, options: Watch & { parts?: PrivateParts } = {}): Promise<Briefing[]> {
  const briefings: Briefing[] = [];
  // A briefing shares objects with the world, which goes on changing them.
  await replayBriefings(bundle, (briefing) => briefings.push(structuredClone(briefing)), options);
  return briefings;
}

/** Hands over each briefing as the replay reaches it, for as long as the evidence is the same. */
export async function replayBriefings(
  bundle: Bundle,
  onBriefing: (briefing: Briefing) => void,
  { parts = NO_PARTS, ...watch }: Watch & { parts?: PrivateParts },
): Promise<void> {
  const obstacle = replayObstacle(bundle, parts);
  if (obstacle) throw new InputError(`${bundle.path}: its briefings can only be had by replaying it. ${obstacle}`);
  const { difference } = await compareEvents(bundle, recordedSpec(bundle, parts), { ...watch, onBriefing });
  if (difference)
    throw new Error(`${bundle.path}: its replay differs at event ${difference.seq}, so its briefings are unknown`);
}

async function compareEvents(
  bundle: Bundle,
  spec: RunSpec,
  { onEvent, onBriefing, upTo }: Watch & { onBriefing?: (briefing: Briefing) => void },
): Promise<Pick<Replay, 'events' | 'difference'>> {
  const member = MEMBER.events;
  const sealed = [...linesOf(bundle.member(member))];
  const inputs = bundle.inputs();
  const [ended] = eventsOf(bundle.events, 'run.ended');
  const stop = new AbortController();
  let events = 0;
  let difference: Difference | undefined;
  const compare = (event: EvidenceEvent): void => {
    if (stop.signal.aborted) return;
    onEvent?.(event);
    const replayed = canonicalJson(event);
    if (replayed === sealed[events]) {
      events++;
      return;
    }
    difference = { member, seq: events, sealed: sealed[events] ?? null, replayed };
    stop.abort();
  };
  const start: Start = {
    kind: 'repeat',
    sandboxKills: sandboxKillsIn(inputs),
    untilMs: Infinity,
    cutShort: ended && !ended.complete ? { atMs: ended.atMs, reason: ended.reason } : undefined,
  };
  const journalled = journalSource(inputs);
  const source: InputSource = {
    begin(briefing, slotEndMs) {
      if (!stop.signal.aborted) onBriefing?.(briefing);
      if (briefing.invocation === upTo) stop.abort();
      return journalled.begin(briefing, slotEndMs);
    },
  };
  await play(spec, { sourceFor: () => source }, { onEvent: compare }, { start, signal: stop.signal });
  const extra = sealed[events];
  if (!stop.signal.aborted && extra !== undefined) difference = { member, seq: events, sealed: extra, replayed: null };
  return { events, difference };
}

function firstDifference(
  member: string,
  sealed: readonly unknown[],
  replayed: readonly unknown[],
): Difference | undefined {
  const lineOf = (values: readonly unknown[], seq: number): string | null =>
    seq < values.length ? canonicalJson(values[seq]) : null;
  for (let seq = 0; seq < Math.max(sealed.length, replayed.length); seq++) {
    const lines = { sealed: lineOf(sealed, seq), replayed: lineOf(replayed, seq) };
    if (lines.sealed !== lines.replayed) return { member, seq, ...lines };
  }
  return undefined;
}
