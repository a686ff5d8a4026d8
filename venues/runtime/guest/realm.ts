import type { Exports, Modules } from '../protocol.ts';

export interface Realm {
  /** The pod's wall clock, which the host sets at each entry. */
  time: { nowMs: number };
  date: DateConstructor;
  math: Math;
  load(path: string): Exports;
  topLevelVariables(): unknown[];
  /** A repeatable stream of numbers in [0, 1). */
  stream(seed: number): () => number;
}

/** The modules of one pod, with a `Date` and a `Math.random` that keep a run repeatable. */
export function createRealm(modules: Modules, builtins: Record<string, Exports>, nowMs: number): Realm {
  const time = { nowMs };
  const stream = (seed: number): (() => number) => {
    let state = seed;
    return () => {
      state = (state + 0x9e3779b9) | 0;
      const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
      const twice = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
      return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
    };
  };
  const now = (): number => Math.floor(time.nowMs);
  const date = new Proxy(Date, {
    apply: (real) => new real(now()).toISOString(),
    construct: (real, values: [number] | []) => (values.length === 0 ? new real(now()) : new real(...values)),
    get: (real, name): unknown => (name === 'now' ? now : Reflect.get(real, name)),
  });
  const math = Object.create(Math, { random: { value: stream(nowMs | 0) } }) as Math;

  const loaded = new Map(Object.entries(builtins));
  const listers: (() => unknown[])[] = [];
  const load = (path: string): Exports => {
    const known = loaded.get(path);
    if (known) return known;
    const factory = modules[path];
    if (!factory) throw new Error(`Cannot find module '${path}'`);
    const exports = Object.create(null) as Exports;
    loaded.set(path, exports);
    listers.push(factory(load, exports, date, math));
    return exports;
  };
  return { time, date, math, load, stream, topLevelVariables: () => listers.flatMap((list) => list()) };
}
