import { z } from 'zod';
import { bundlesAmong } from '../../bundles/find.ts';
import { readBundle } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { tuneV8 } from '../../common/tuning.ts';
import { fieldsOf } from '../../config/option-table.ts';
import { privatePartsOf } from '../../config/private-parts.ts';
import { checkedFlags } from '../../config/problems.ts';
import { exportInvocations } from '../../orchestrator/runs/export.ts';
import { replayObstacle } from '../../orchestrator/runs/recorded.ts';
import { forEachBundle, printJson } from '../exit.ts';

const flagsSchema = z.object({
  ...fieldsOf('faultPack', 'app'),
  briefings: z.boolean(),
  json: z.boolean().optional(),
});

/** Prints a line of JSON for each invocation. */
export async function exportBundles(paths: string[], flags: unknown): Promise<void> {
  const { briefings, faultPack = [], app } = checkedFlags(flagsSchema, flags);
  tuneV8();
  await forEachBundle(bundlesAmong(paths), async (path) => {
    const bundle = readBundle(path);
    const parts = briefings ? privatePartsOf(bundle, faultPack, app) : undefined;
    const obstacle = parts && replayObstacle(bundle, parts);
    if (obstacle)
      throw new InputError(`${path}: briefings take a replay; --no-briefings exports the rest. ${obstacle}`);
    await exportInvocations(bundle, parts, printJson);
  });
}
