import { journalSource } from '../../agent-runtime/journal-source.ts';
import { APP_NAMES } from '../../apps/index.ts';
import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { sandboxKillsIn } from '../../bundles/inputs.ts';
import { MEMBER, WORLD_VERSION } from '../../bundles/manifest.ts';
import { type Bundle, linesOf } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { canonicalJson } from '../../common/hash.ts';
import { PRODUCT_VERSION } from '../../common/product.ts';
import { folderHashesOf } from '../../config/app-folder/of-bundle.ts';
import type { StoredFolder } from '../../config/app-folder/stored.ts';
import { runConfigSchema } from '../../config/run-config.ts';
import type { FaultPack } from '../../faults/packs/pack.ts';
import { capabilitiesOf, VENUES } from '../../venues/capabilities.ts';
import { play } from '../engine/play.ts';
import { type RunSpec, specOf } from '../engine/spec.ts';
import type { Start } from '../engine/start.ts';
import { playPaired } from './paired.ts';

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
  packs: readonly FaultPack[] = [],
  appFolder?: StoredFolder,
): Promise<Replay> {
  const { path, manifest, evidenceSha256, baseline } = bundle;
  const obstacle = replayObstacle(bundle, packs, appFolder);
  if (obstacle) return { bundle: path, evidenceSha256, confirmed: null, obstacle, events: 0 };
  const config = runConfigSchema.safeParse(manifest.config).data;
  if (!config || !capabilitiesOf(config.venue).deterministic || config.cluster)
    throw new InputError(`${path}: its config is not that of its run`);
  const faultPacks = config.faultPacks?.flatMap(({ sha256 }) => packs.find((pack) => pack.sha256 === sha256) ?? []);
  const spec = specOf({ ...config, faultPacks, appFolder });
  const stop = new AbortController();
  const paired = baseline?.length ? playPaired(spec, stop.signal) : undefined;
  // If the evidence differs, the paired run is aborted and never awaited.
  paired?.catch(() => undefined);
  try {
    const { events, difference: inEvents } = await compareEvents(bundle, spec, onEvent);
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

function replayObstacle(
  { manifest, events }: Bundle,
  packs: readonly FaultPack[],
  folder: StoredFolder | undefined,
): string | undefined {
  const { productVersion, worldVersion, config } = manifest;
  const { venue, app = '' } = eventsOf(events, 'run.started')[0] ?? {};
  if (!VENUES.some((name) => name === venue && capabilitiesOf(name).deterministic))
    return 'A run on a real cluster cannot be replayed.';
  if (worldVersion !== WORLD_VERSION)
    return `Replay needs marathon ${productVersion}, which made it in world ${worldVersion}. This is ${PRODUCT_VERSION}, with world ${WORLD_VERSION}.`;
  const hashes = folderHashesOf({ manifest });
  if (hashes && !folder)
    return `Replay needs the application ${app}, with the hash ${hashes.sha256}: add --app FOLDER.`;
  if (!hashes && !APP_NAMES.some((name) => name === app)) return `Replay needs the application ${app}.`;
  const [missing] = packsOf(config).filter(({ sha256 }) => !packs.some((pack) => pack.sha256 === sha256));
  return (
    missing && `Replay needs the fault pack ${missing.name}, with the hash ${missing.sha256}: add --fault-pack FOLDER.`
  );
}

function packsOf(config: Bundle['manifest']['config']): FaultPack[] {
  return runConfigSchema.shape.faultPacks.safeParse(config.faultPacks).data ?? [];
}

async function compareEvents(
  bundle: Bundle,
  spec: RunSpec,
  onEvent?: (event: EvidenceEvent) => void,
): Promise<Pick<Replay, 'events' | 'difference'>> {
  const member = MEMBER.events;
  const sealed = [...linesOf(bundle.member(member))];
  const inputs = bundle.inputs();
  const [ended] = eventsOf(bundle.events, 'run.ended');
  const stop = new AbortController();
  let events = 0;
  let difference: Difference | undefined;
  const compare = (event: EvidenceEvent): void => {
    if (difference) return;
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
  await play(spec, { sourceFor: () => journalSource(inputs) }, { onEvent: compare }, { start, signal: stop.signal });
  const extra = sealed[events];
  if (!difference && extra !== undefined) difference = { member, seq: events, sealed: extra, replayed: null };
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
