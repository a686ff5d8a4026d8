import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { sum } from './collections.ts';
import { must } from './errors.ts';

/** Derives a 32-bit key from a parent key and a number. Draws keyed this way do not depend on what else has run. */
export function deriveKey(parent: number, step: number): number {
  let key = Math.imul(parent ^ Math.imul(step + 1, 0x9e3779b1), 0x85ebca6b);
  key = Math.imul(key ^ (key >>> 13), 0xc2b2ae35);
  key = Math.imul(key ^ (key >>> 16), 0x27d4eb2f);
  return key ^ (key >>> 15);
}

export function keyOf(seed: number, name: string): number {
  let key = deriveKey(0x6d617261, seed);
  for (let i = 0; i < name.length; i++) key = deriveKey(key, name.charCodeAt(i));
  return key;
}

/** The number in [0, 1) that belongs to a key and a purpose. */
export function drawAt(key: number, purpose: number): number {
  return (deriveKey(key, -2 - purpose) >>> 0) / 2 ** 32;
}

/** A seeded stream of draws. */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(key: number) {
    this.#generator = xoroshiro128plus(key);
    // The generator's first outputs follow its seed closely.
    for (let i = 0; i < 4; i++) this.#generator.next();
  }

  static stream(seed: number, name: string): Random {
    return new Random(keyOf(seed, name));
  }

  fraction(): number {
    return uniformFloat64(this.#generator);
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.fraction();
  }

  /** Both ends included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new Error('there is nothing to pick from');
    return items[this.integer(0, items.length - 1)] as T;
  }

  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    const weights = items.map((item) => weightOf(item));
    let left = this.fraction() * sum(weights);
    return must(items.find((_, index) => (left -= weights[index] ?? 0) < 0) ?? items.at(-1), 'item to pick');
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, rank: this.fraction() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }

  /** Shape 1 is the exponential distribution; smaller shapes are burstier. */
  weibull(shape: number, scale: number): number {
    return scale * (-Math.log(1 - this.fraction())) ** (1 / shape);
  }

  logNormal(median: number, sigma: number): number {
    const normal = Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return median * Math.exp(sigma * normal);
  }

  hex(length: number): string {
    let digits = '';
    while (digits.length < length) digits += this.integer(0, 0xffffff).toString(16).padStart(6, '0');
    return digits.slice(0, length);
  }
}
