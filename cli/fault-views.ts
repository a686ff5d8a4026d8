import type { z } from 'zod';
import type { App } from '../apps/app.ts';
import { toSeconds } from '../common/duration.ts';
import { openApp } from '../config/app-source.ts';
import { appNamesOf, type sourceFields, sourceOf } from '../config/fault-source.ts';
import { admittedPack } from '../config/pack-folder.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import type { Part, ToolCall } from '../faults/fault.ts';
import { faultsOfPack } from '../faults/packs/pack.ts';
import { type Difficulty, difficultyOf, partOf, type Split, splitOf, type Trait, traitsOf } from '../faults/traits.ts';
import { VENUES } from '../venues/capabilities.ts';

/** A fault as `faults list` and `faults show` give it. */

export function viewsOf(options: z.infer<z.ZodObject<typeof sourceFields>>): FaultView[] {
  const pack = options.faultpack === undefined ? undefined : sourceOf(options).pack;
  const catalogues = pack
    ? [{ app: pack.app, faults: faultsOfPack(pack.app, admittedPack(pack)) }]
    : appNamesOf(options.app).map((name) => openApp(name).catalogue());
  return catalogues.flatMap(({ app, faults }) => faults.map((fault) => viewOf(app, fault)));
}

export interface FaultView
  extends Pick<
    AdmittedFault,
    'id' | 'family' | 'mechanism' | 'target' | 'summary' | 'footprint' | 'restartHelps' | 'touchesNodes'
  > {
  app: string;
  part: Part | null;
  difficulty: Difficulty;
  split: Split;
  traits: Trait[];
  reveals: readonly ToolCall[];
  venues: readonly string[];
  onsetSeconds: number;
  firstAlertSeconds: number;
}

function viewOf(app: App, fault: AdmittedFault): FaultView {
  const { id, family, mechanism, target, summary, restartHelps, touchesNodes, reveals, footprint } = fault;
  return {
    id,
    app: app.name,
    family,
    mechanism,
    target,
    summary,
    part: partOf(fault) ?? null,
    difficulty: difficultyOf(fault),
    split: splitOf(fault),
    traits: traitsOf(fault),
    onsetSeconds: toSeconds(fault.onsetMs),
    firstAlertSeconds: toSeconds(fault.firstAlertMs),
    restartHelps,
    venues: app.venues ?? VENUES,
    touchesNodes,
    reveals,
    footprint,
  };
}
