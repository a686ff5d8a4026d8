export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) obtain(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The map's value for a key, made and stored first if there is none. */
export function obtain<K, V>(map: Map<K, V>, key: K, make: () => NoInfer<V>): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function round(value: number, decimals: number): number {
  const scale = 10 ** decimals;
  return Math.round(value * scale) / scale;
}

/** Keeps the newest items up to a fixed number. */
export class Ring<T> {
  readonly #items: T[] = [];
  readonly #capacity: number;
  #oldest = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  push(item: T): void {
    if (this.#items.length < this.#capacity) {
      this.#items.push(item);
      return;
    }
    this.#items[this.#oldest] = item;
    this.#oldest = (this.#oldest + 1) % this.#capacity;
  }

  /** Oldest first. */
  toArray(): T[] {
    return [...this.#items.slice(this.#oldest), ...this.#items.slice(0, this.#oldest)];
  }
}

/** Remembers results by key. Once it holds `capacity` of them, it forgets the one that was used longest ago. */
export function boundedCache<V>(capacity: number): (key: string, make: () => V) => V {
  const values = new Map<string, V>();
  return (key, make) => {
    const value = obtain(values, key, make);
    values.delete(key);
    values.set(key, value);
    if (values.size > capacity) values.delete(values.keys().next().value ?? key);
    return value;
  };
}

/**
 * A `boundedCache` by two keys, with a capacity for each. A string remembers its hash, so this is far quicker than a key
 * that is joined from long texts anew each time.
 */
export function boundedPairCache<V>(
  firsts: number,
  secondsOfEach: number,
): (first: string, second: string, make: () => V) => V {
  const caches = boundedCache<(key: string, make: () => V) => V>(firsts);
  return (first, second, make) => caches(first, () => boundedCache(secondsOfEach))(second, make);
}
