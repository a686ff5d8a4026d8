import { z } from 'zod';
import { agentSettingsSchema } from '../agent-runtime/settings.ts';
import { rerunSchema } from '../bundles/rerun.ts';
import { SECOND } from '../common/duration.ts';
import { faultPackSchema } from '../faults/packs/pack.ts';
import { userAppTrialSchema } from '../faults/user-app/catalogue.ts';
import { taskConfigSchema } from '../orchestrator/engine/modes/task-config.ts';
import { PRESETS, type PresetName } from '../schedules/presets.ts';
import { profileSchema } from '../schedules/profile.ts';
import { userAppSpecSchema } from '../venues/user-app/spec.ts';
import { storedFolderSchema } from './app-folder/stored.ts';
import { storedMs } from './limits.ts';
import { DEFAULTS, STORED_SHAPE, storedValues } from './option-table.ts';

/**
 * A run's config with every default filled in and every file read. A bundle's manifest holds it whole. The fields that copy one
 * option come from the table of options; those below are made from files, or from several options.
 */
export const runConfigSchema = z.object({
  ...STORED_SHAPE,
  ...agentSettingsSchema.shape,
  /** A user's own application. A bundle holds only its hash, since its journeys may hold secrets. */
  ownApp: z
    .object({ sha256: z.string(), spec: userAppSpecSchema.optional(), trials: z.array(userAppTrialSchema).optional() })
    .optional(),
  /** Present for an application that `--app` named by its folder. */
  appFolder: storedFolderSchema.optional(),
  schedule: z.union([
    z.enum(Object.keys(PRESETS) as PresetName[]),
    z.array(z.object({ fault: z.string(), atMs: storedMs, lifetimeMs: storedMs.optional() })),
  ]),
  /** Present if a schedule file has turned the noise off. */
  withoutNoise: z.literal(true).optional(),
  /** Present for an episode, an arena task or a drill, which has its own schedule. */
  task: taskConfigSchema.optional(),
  /** Present if the run takes over from a recorded one. */
  rerun: rerunSchema.optional(),
  faultPacks: z.array(faultPackSchema).optional(),
  profile: profileSchema.optional(),
  /** Present with the kubernetes venue, and only then. */
  cluster: z
    .object({
      context: z.string(),
      images: z.object({ node: z.string(), postgres: z.string(), redis: z.string() }),
      zones: z.array(z.string()).optional(),
      autoscales: z.boolean().optional(),
    })
    .optional(),
});

export type RunConfig = z.infer<typeof runConfigSchema>;

/** The config of `marathon run` with no options. */
export const DEFAULT_CONFIG: RunConfig = runConfigSchema.parse({
  ...Object.fromEntries(Object.entries(storedValues('', {})).filter(([, value]) => value !== undefined)),
  schedule: DEFAULTS.schedule,
  budgetMs: defaultBudgetMs(DEFAULTS.cadence),
  thinkTime: SECOND,
});

/** 11/12 of the cadence, in whole seconds. */
export function defaultBudgetMs(cadenceMs: number): number {
  return Math.floor((cadenceMs * 11) / 12 / SECOND) * SECOND;
}
