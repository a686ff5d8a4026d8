export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, 24 * HOUR],
];

/** Reads `120s`, `90 min` or `1h30m` as whole milliseconds. A bare number has no unit and is no duration. */
export function parseDuration(text: string): number | undefined {
  const typed = text.trim().toLowerCase();
  if (!/^(\d+(\.\d+)?\s*[a-z]+\s*)+$/.test(typed)) return undefined;
  let totalMs = 0;
  for (const [, amount, unit] of typed.matchAll(/([\d.]+)\s*([a-z]+)/g)) {
    const unitMs = UNITS.find(([spellings]) => spellings.test(unit ?? ''))?.[1];
    if (unitMs === undefined) return undefined;
    totalMs += Number(amount) * unitMs;
  }
  return Math.round(totalMs);
}

/** Writes a duration so that `parseDuration` reads it back: `1h30m`, `45s`, `250ms`. */
export function formatDuration(ms: number): string {
  const whole = Math.round(ms);
  const parts = [
    [Math.floor(whole / HOUR), 'h'],
    [Math.floor((whole % HOUR) / MINUTE), 'm'],
    [Math.floor((whole % MINUTE) / SECOND), 's'],
    [whole % SECOND, 'ms'],
  ] as const;
  return parts.map(([amount, unit]) => (amount > 0 ? `${amount}${unit}` : '')).join('') || '0s';
}

/** Milliseconds as seconds, to a tenth. */
export function toSeconds(ms: number): number {
  return Math.round(ms / 100) / 10;
}

/** A time in the run, as h:mm:ss. */
export function clockTime(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const two = (value: number): string => String(value % 60).padStart(2, '0');
  return `${Math.floor(seconds / 3600)}:${two(Math.floor(seconds / 60))}:${two(seconds)}`;
}
