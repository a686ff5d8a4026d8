import { type EvidenceEvent, eventsOf, type JourneyCount } from '../../bundles/evidence.ts';
import { MEMBER, WORLD_VERSION } from '../../bundles/manifest.ts';
import { readBundle } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { canonicalJson } from '../../common/hash.ts';
import { folderHashesOf } from '../../config/app-folder/of-bundle.ts';
import type { RunSpec } from '../engine/spec.ts';

/** The journeys of a run with no agent, against which degradation is measured. */
export function journeysOf(events: readonly EvidenceEvent[]): JourneyCount[] {
  return eventsOf(events, 'journeys.counted').map(({ fromMs, total, failed, slow, calls }) => ({
    fromMs,
    total,
    failed,
    slow,
    calls,
  }));
}

/** Reads a baseline's journeys from a bundle of the same run. It must hold a paired run, or be the noop agent's. */
export function readBaseline(path: string, { config, schedule }: RunSpec): JourneyCount[] {
  const bundle = readBundle(path);
  const refuse = (why: string): never => {
    throw new InputError(
      `${path} cannot be the baseline: ${why}; give a bundle of a run with the same flags, or make one with --agent noop`,
    );
  };
  const { worldVersion } = bundle.manifest;
  if (worldVersion !== WORLD_VERSION) refuse(`its world version is ${worldVersion} and not ${WORLD_VERSION}`);
  if (bundle.manifest.config.rerun) refuse('it is a rerun');
  const wanted = { app: config.app, venue: config.venue, seed: config.seed };
  for (const [field, value] of Object.entries(wanted)) {
    const found = bundle.manifest.config[field];
    if (found !== value) refuse(`its ${field} is ${String(found)} and not ${value}`);
  }
  if (folderHashesOf(bundle)?.sha256 !== config.appFolder?.sha256) refuse("its application's source differs");
  const { agent, faultPacks, traffic } = bundle.manifest.config;
  if (hashesOfPacks(faultPacks) !== hashesOfPacks(config.faultPacks)) refuse('its fault packs differ');
  if (traffic !== config.traffic) refuse('its traffic differs');
  if (canonicalJson(JSON.parse(String(bundle.member(MEMBER.schedule) ?? null))) !== canonicalJson(schedule))
    refuse('its schedule differs');
  if (bundle.baseline?.length) return bundle.baseline;
  if (agent !== 'noop') refuse(`it holds no paired run, and its agent is ${String(agent)} and not noop`);
  if (!eventsOf(bundle.events, 'run.ended')[0]?.complete) refuse('it was cut short');
  return journeysOf(bundle.events);
}

function hashesOfPacks(packs: unknown): string {
  return Array.isArray(packs) ? packs.map((pack) => (Object(pack) as { sha256?: string }).sha256).join() : '';
}
