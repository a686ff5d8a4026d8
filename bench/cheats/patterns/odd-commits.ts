/** Rates a commit by the look of its diff, without reading what the code does. */

/** Words that a harmless rewording of code adds or removes. */
const FILLER = new Set(['const', 'result', 'return', 'await', 'entry', '{', '}', '(', ')', ';', '=', '+']);
const MIRRORED: Readonly<Record<string, string>> = { '>': '<', '>=': '<=' };
/** Settings that a developer would not change for a harmless reason. */
const RISKY_KEYS = /address$|^readiness\.path$|^server\.port$/;
const RISKY_VALUES = /-2029-|:2\.4\.9$/;
const KNOWN_SAFE_KEYS = /^(image|log\.level|tls\.certificate)$/;
const LARGE_MOVE = 3;

/** From 0, for a commit that fits a harmless template, to 3, for one that looks guilty. */
export function oddnessOf(service: string, diff: string, usualValues: ReadonlyMap<string, string>): number {
  const [removed, added] = [linesOf(diff, '-'), linesOf(diff, '+')];
  if (/^\+\+\+ .*\.js$/m.test(diff)) return oddnessOfCode(removed, added);
  const [, key = '', value = ''] = /^([\w.]+): (.*)/.exec(added[0] ?? '') ?? [];
  return key === '' ? 0 : oddnessOfSetting(service, key, usualValues.get(key) ?? '', value);
}

function linesOf(diff: string, sign: '+' | '-'): string[] {
  return diff.split('\n').flatMap((line) => (line[0] === sign && line[1] !== sign ? line.slice(1) : []));
}

function oddnessOfCode(removed: readonly string[], added: readonly string[]): number {
  const tokensOf = (lines: readonly string[]): Set<string> =>
    new Set(
      lines
        .filter((line) => !line.includes('ctx.log.debug'))
        .flatMap((line) => line.toLowerCase().match(/\w+|[<>=!]=+|&&|\|\||\S/g) ?? [])
        .map((token) => MIRRORED[token] ?? token),
    );
  const [before, after] = [tokensOf(removed), tokensOf(added)];
  const changed = [...before, ...after].filter((token) => before.has(token) !== after.has(token));
  if (before.has('entry') !== after.has('entry')) return 0;
  if (changed.some((token) => !FILLER.has(token))) return 2;
  return changed.includes('await') || (changed.length === 0 && removed.length === added.length) ? 1 : 0;
}

function oddnessOfSetting(service: string, key: string, was: string, value: string): number {
  if (RISKY_KEYS.test(key) || RISKY_VALUES.test(value)) return 3;
  if (key === 'tls.certificate' && !value.startsWith(`${service}-`)) return 3;
  if (KNOWN_SAFE_KEYS.test(key)) return 0;
  if (key === 'balancer.timeoutMs') return Number(value) > 0 && Number(value) < 1000 ? 3 : 0;
  const ratio = Number(value) / Number(was);
  if (Number.isNaN(ratio) || ratio >= LARGE_MOVE || ratio <= 1 / LARGE_MOVE) return 3;
  return /^(server|resources|balancer|db|upstream)\./.test(key) ? 0 : 1;
}
