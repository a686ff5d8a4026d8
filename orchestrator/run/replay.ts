import { journalSource } from '../../agent-runtime/journal-source.ts';
import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { sandboxKillsIn } from '../../bundles/inputs.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import type { Bundle } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { canonicalJson } from '../../common/hash.ts';
import { PRODUCT_VERSION } from '../../common/product.ts';
import { runConfigSchema } from './config.ts';
import { play } from './play.ts';
import { setUp } from './setup.ts';

export interface Replay {
  bundle: string;
  evidenceSha256: string;
  confirmed: boolean;
  /** How many events were the same. */
  events: number;
  /** The first event that differs, as it stands in the bundle and as the replay had it. Null is no event. */
  difference?: { seq: number; sealed: string | null; replayed: string | null };
}

/** Feeds a bundle's agent inputs to a fresh world, and compares the evidence line by line. */
export async function replay(bundle: Bundle, onEvent?: (event: EvidenceEvent) => void): Promise<Replay> {
  const { path, manifest, evidenceSha256 } = bundle;
  if (manifest.productVersion !== PRODUCT_VERSION) {
    throw new InputError(
      `${path}: was made by marathon ${manifest.productVersion}, and only that version can replay it; this is ${PRODUCT_VERSION}`,
    );
  }
  const config = runConfigSchema.safeParse(manifest.config).data;
  if (!config) throw new InputError(`${path}: its config is not one that this marathon can run`);
  if (config.venue !== 'embedded') {
    throw new InputError(
      `${path}: a run on a real cluster cannot be replayed; marathon verify and marathon score still check it`,
    );
  }
  const sealed = (bundle.member(MEMBER.events)?.toString() ?? '').trimEnd().split('\n');
  const inputs = bundle.inputs();
  const [ended] = eventsOf(bundle.events, 'run.ended');
  const stop = new AbortController();
  let events = 0;
  let difference: Replay['difference'];

  await play({
    ...setUp(config),
    signal: stop.signal,
    sourceFor: () => journalSource(inputs),
    replaying: {
      sandboxKills: sandboxKillsIn(inputs),
      cutShort: ended && !ended.complete ? { atMs: ended.atMs, reason: ended.reason } : undefined,
    },
    onEvent(event) {
      if (difference) return;
      onEvent?.(event);
      const replayed = canonicalJson(event);
      if (replayed === sealed[events]) {
        events++;
        return;
      }
      difference = { seq: events, sealed: sealed[events] ?? null, replayed };
      stop.abort();
    },
  });
  const extra = sealed[events];
  if (!difference && extra !== undefined) difference = { seq: events, sealed: extra, replayed: null };
  return { bundle: path, evidenceSha256, confirmed: !difference, events, difference };
}
