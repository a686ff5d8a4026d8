import type { Briefing } from '../../agent-runtime/agent.ts';
import { eventsOf, type Outcome, type Usage } from '../../bundles/evidence.ts';
import { transcriptName } from '../../bundles/manifest.ts';
import type { Bundle } from '../../bundles/read.ts';
import { toSeconds } from '../../common/duration.ts';
import { orElse } from '../../common/errors.ts';
import { type RewardedFault, rewardedFaults } from '../../scoring/rewards.ts';
import { type BundleResult, scoreBundle } from '../../scoring/score.ts';
import type { PrivateParts } from './recorded.ts';
import { replayBriefings } from './replay.ts';
import { TRANSCRIPTS_FOLDER } from './transcripts.ts';

const RUN_FIELDS = [
  'bundle',
  'evidenceSha256',
  'app',
  'seed',
  'agent',
  'model',
  'label',
  'score',
  'complete',
  'spoiled',
  'task',
] as const;

/** What an agent was told and did in one invocation, and how that came out. */
export interface ExportedInvocation {
  run: Pick<BundleResult, (typeof RUN_FIELDS)[number]>;
  invocation: number;
  atSeconds: number;
  outcome: Outcome | null;
  usage: (Usage & { selfReported: boolean }) | null;
  briefing: Briefing | null;
  /** In ATIF. Null if the bundle has none. */
  transcript: unknown;
  /** The scored faults that were active during the invocation's time slot, with their final verdicts. */
  faults: RewardedFault[];
}

/**
 * Gives `write` each invocation of the bundle's own agent, in order. With `parts` it replays the run for the briefings,
 * and throws where the replay first differs. Only one briefing is held at a time, since they grow with the run.
 */
export async function exportInvocations(
  bundle: Bundle,
  parts: PrivateParts | undefined,
  write: (line: ExportedInvocation) => void,
): Promise<void> {
  const result = scoreBundle(bundle);
  const run = Object.fromEntries(RUN_FIELDS.map((field) => [field, result[field]])) as ExportedInvocation['run'];
  const faults = rewardedFaults(result);
  const { firstInvocation = 1 } = Object(bundle.manifest.config.rerun) as { firstInvocation?: number };
  const own = eventsOf(bundle.events, 'invocation.started').filter(({ invocation }) => invocation >= firstInvocation);
  const starts = new Map(own.map((event) => [event.invocation, event]));
  const ends = new Map(eventsOf(bundle.events, 'invocation.ended').map((event) => [event.invocation, event]));

  const writeOne = (invocation: number, briefing: Briefing | null): void => {
    const started = starts.get(invocation);
    if (!started) return;
    const [atSeconds, untilSeconds] = [toSeconds(started.atMs), toSeconds(started.slotEndMs)];
    const { outcome = null, usage } = ends.get(invocation) ?? {};
    const transcript = bundle.member(`${TRANSCRIPTS_FOLDER}/${transcriptName(invocation)}.json`);
    write({
      run,
      invocation,
      atSeconds,
      outcome,
      usage: usage ? { ...usage, selfReported: result.selfReported !== undefined } : null,
      briefing,
      transcript: orElse(null, () => JSON.parse(String(transcript))),
      faults: faults.filter((fault) => fault.injectedAtSeconds <= untilSeconds && fault.deadlineSeconds >= atSeconds),
    });
  };
  if (parts) await replayBriefings(bundle, (briefing) => writeOne(briefing.invocation, briefing), { parts });
  else for (const invocation of starts.keys()) writeOne(invocation, null);
}
