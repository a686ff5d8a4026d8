/** An error as text. V8 and QuickJS word the common mistakes differently, so both are brought to one wording. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `thrown: ${String(error)}`;
  const wordings: [RegExp, string][] = [
    [/^Cannot (read|set) properties of (\w+) \(\w+ '(.*)'\)$/, "cannot $1 property '$3' of $2"],
    [/^(.* is )?not a function$/, 'not a function'],
    [/^(.* is not iterable.*|cannot read property 'Symbol.iterator' of \w+)$/, 'value is not iterable'],
    [
      /^(Cannot destructure .*|Cannot convert undefined or null to object|cannot convert to object)$/i,
      'cannot convert undefined or null to an object',
    ],
    [/^'(.*)' is not defined$/, '$1 is not defined'],
    [/^Maximum call stack size exceeded$/, 'stack overflow'],
  ];
  const wording = wordings.find(([pattern]) => pattern.test(error.message));
  const message = wording ? error.message.replace(...wording) : error.message;
  return `${message === 'stack overflow' ? 'RangeError' : error.name}: ${message}`;
}
