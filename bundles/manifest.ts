import { z } from 'zod';
import { canonicalJson, sha256 } from '../common/hash.ts';

export const FORMAT = 'marathon-bundle';
export const FORMAT_VERSION = 1;

/**
 * Runs of one world version give the same evidence for the same config and inputs. Raise it with any change to what a
 * seed plans, an application does or a tool replies. `test/world/` fails until that is done.
 */
export const WORLD_VERSION = 4;

/** Bundles and journals of marathon 0.1.0 record no world version. Theirs is 1. */
export const worldVersionSchema = z.number().int().positive().default(1);

/** The members that the product reads. A bundle also has `transcripts/` and `workspace/`. */
export const MEMBER = {
  manifest: 'manifest.json',
  events: 'events.jsonl',
  inputs: 'inputs.jsonl',
  agent: 'agent.json',
  schedule: 'schedule.json',
  baseline: 'baseline.jsonl',
  result: 'result.json',
  workspaceHistory: 'workspace-history.jsonl',
} as const;

export function transcriptName(invocation: number): string {
  return String(invocation).padStart(4, '0');
}

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  formatVersion: z.literal(FORMAT_VERSION),
  productVersion: z.string(),
  worldVersion: worldVersionSchema,
  /** The whole resolved config of the run. */
  config: z
    .record(z.string(), z.unknown())
    // A folder's journeys run outside the sandbox, so a bundle may name a folder and never bring one.
    .refine(({ appFolder }) => !('contents' in Object(appFolder))),
  /** SHA-256 of every other member, by name. */
  members: z.record(z.string(), z.string()),
  /** SHA-256 of the canonical JSON of the fields above, which no member's hash would otherwise cover. */
  manifestSha256: z.string(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function manifestHash(fields: object): string {
  return sha256(canonicalJson({ ...fields, manifestSha256: undefined }));
}
