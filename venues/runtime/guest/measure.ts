/** Roughly how many bytes a set of values keeps alive. The sum is the same in every engine. */
export function measure(roots: unknown[]): number {
  const seen = new Set<object>();
  const pending = [...roots];
  let bytes = 0;
  while (pending.length > 0) {
    const value = pending.pop();
    bytes += typeof value === 'string' ? 16 + value.length : 8;
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    seen.add(value);
    bytes += 16;
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) bytes += value.byteLength;
    else if (value instanceof Map) value.forEach((member, key) => pending.push(key, member));
    else if (value instanceof Set) value.forEach((member) => pending.push(member));
    else for (const member of Object.values(value)) pending.push(member);
  }
  return bytes;
}
