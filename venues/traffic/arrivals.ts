import { deriveKey, keyOf, Random } from '../../common/random.ts';
import type { Application, Journey } from '../application.ts';

const USUAL_SWING = { share: 0.15, periodMs: 20 * 60_000 };

export interface Arrival {
  atMs: number;
  journey: Journey;
  key: number;
}

/** User journeys as an endless open-loop stream: Poisson, with peaks and troughs. It depends on the seed alone. */
export function* arrivals(application: Application, seed: number): Generator<Arrival, never> {
  const random = Random.stream(seed, 'arrivals');
  const baseKey = keyOf(seed, 'journeys');
  const phase = random.fraction();
  const { share, periodMs } = application.swing ?? USUAL_SWING;
  let atMs = 0;
  for (let index = 0; ; index++) {
    const swing = 1 + share * Math.sin(2 * Math.PI * (phase + atMs / periodMs));
    atMs += random.weibull(1, 1000 / (application.journeysPerSecond * swing));
    yield {
      atMs,
      journey: random.weighted(application.journeys, ({ weight }) => weight),
      key: deriveKey(baseKey, index),
    };
  }
}
