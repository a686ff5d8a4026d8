import { APP_NAMES } from '../../apps/index.ts';
import { eventsOf } from '../../bundles/evidence.ts';
import { WORLD_VERSION } from '../../bundles/manifest.ts';
import type { Bundle } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { PRODUCT_VERSION } from '../../common/product.ts';
import { folderHashesOf } from '../../config/app-folder/of-bundle.ts';
import type { StoredFolder } from '../../config/app-folder/stored.ts';
import { runConfigSchema } from '../../config/run-config.ts';
import type { FaultPack } from '../../faults/packs/pack.ts';
import { capabilitiesOf, VENUES } from '../../venues/capabilities.ts';
import { type RunSpec, specOf } from '../engine/spec.ts';

/** Makes a bundle's world again, for a replay or a rerun. */

/** What a bundle names by its hash, and must be given to be played again. */
export interface PrivateParts {
  packs: FaultPack[];
  appFolder: StoredFolder | undefined;
}

/** What it would take to replay a bundle, if it cannot be. Without `parts`, it is assumed that those can be had. */
export function replayObstacle({ manifest, events }: Bundle, parts?: PrivateParts): string | undefined {
  const { productVersion, worldVersion, config } = manifest;
  const { venue, app = '' } = eventsOf(events, 'run.started')[0] ?? {};
  if (!VENUES.some((name) => name === venue && capabilitiesOf(name).deterministic))
    return 'A run on a real cluster cannot be replayed.';
  if (worldVersion !== WORLD_VERSION)
    return `Replay needs marathon ${productVersion}, which made it in world ${worldVersion}. This is ${PRODUCT_VERSION}, with world ${WORLD_VERSION}.`;
  const hashes = folderHashesOf({ manifest });
  if (!hashes && !APP_NAMES.some((name) => name === app)) return `Replay needs the application ${app}.`;
  if (!parts) return undefined;
  if (hashes && !parts.appFolder)
    return `Replay needs the application ${app}, with the hash ${hashes.sha256}: add --app FOLDER.`;
  const missing = packsOf(config).find(({ sha256 }) => !parts.packs.some((pack) => pack.sha256 === sha256));
  return (
    missing && `Replay needs the fault pack ${missing.name}, with the hash ${missing.sha256}: add --fault-pack FOLDER.`
  );
}

function packsOf(config: Bundle['manifest']['config']): FaultPack[] {
  return runConfigSchema.shape.faultPacks.safeParse(config.faultPacks).data ?? [];
}

/** The spec of a bundle that has no obstacle. Its schedule is planned afresh, and not read from the bundle. */
export function recordedSpec({ path, manifest }: Bundle, { packs, appFolder }: PrivateParts): RunSpec {
  const config = runConfigSchema.safeParse(manifest.config).data;
  if (!config || !capabilitiesOf(config.venue).deterministic || config.cluster)
    throw new InputError(`${path}: its config is not that of its run`);
  const faultPacks = config.faultPacks?.flatMap(({ sha256 }) => packs.find((pack) => pack.sha256 === sha256) ?? []);
  return specOf({ ...config, faultPacks, appFolder });
}
