import { type App, featuresOf } from '../../apps/app.ts';
import type { AdmittedFault } from '../catalogue.ts';
import { jitterSources, storeRoutinesOf } from './routine.ts';
import type { NoiseSource } from './source.ts';
import { type Transient, transientsOf } from './transients.ts';
import { warningsOf } from './warnings.ts';

export interface NoiseSources {
  warnings: NoiseSource[];
  transients: Transient[];
  storeRoutines: NoiseSource[];
  jitter: NoiseSource[];
}

export function noiseSourcesOf(app: App, catalogue: readonly AdmittedFault[]): NoiseSources {
  const { disruptions, stores } = featuresOf(app);
  if (!disruptions || !stores) return { warnings: [], transients: [], storeRoutines: [], jitter: [] };
  return {
    warnings: warningsOf(app),
    transients: transientsOf(app, catalogue),
    storeRoutines: storeRoutinesOf(app),
    jitter: jitterSources(),
  };
}
