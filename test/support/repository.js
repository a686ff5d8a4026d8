import { Pipeline } from '../../changes/pipeline.ts';
import { Random } from '../../common/random.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';

/** What a fault or the stream needs to ship commits: the real pipeline with its gates, and no pods behind it. */
export function repositoryOf(app, seed = 1) {
  const clock = { now: () => 0, outside: (work) => work(), spawn: () => undefined, sleep: async () => undefined };
  const pipeline = new Pipeline(app, clock, { deploy: async () => true }, () => nativeEngine);
  return { app, pipeline, clock, random: Random.stream(seed, 'repository'), zone: 'zone-a' };
}
