import type { ToolCall } from './fault.ts';

/** A call of a tool that only looks, and what its reply is like while the fault is there, and not otherwise. */
export interface Read extends ToolCall {
  sign: { has: string } | { lacks: string } | { above: number };
}

/** `has` and `lacks` go by the reply's JSON, and `above` by the points of its time series. */
export function showsSign({ sign }: Read, reply: unknown): boolean {
  if ('has' in sign) return holds(reply, sign.has);
  if ('lacks' in sign) return !holds(reply, sign.lacks);
  const { series } = reply as { series: { values: (number | null)[] }[] };
  return series.some(({ values }) => values.some((value) => value !== null && value > sign.above));
}

/** A text that ends in 5 is not found where the reply says 500. */
function holds(reply: unknown, text: string): boolean {
  const [, ...rests] = JSON.stringify(reply).split(text);
  return rests.some((rest) => !(/\d$/.test(text) && /^[\d.]/.test(rest)));
}

export function metricAbove(metric: string, above: number): (target: string) => Read {
  return (service) => ({ tool: 'query_metrics', arguments: { metric, service, stepSeconds: 10 }, sign: { above } });
}

export function described(has: string): (service: string) => Read {
  return (name) => ({ tool: 'describe', arguments: { name }, sign: { has } });
}

export function logged(has: string): (service: string) => Read {
  return (service) => ({ tool: 'get_logs', arguments: { service, contains: has }, sign: { has } });
}

export function traced(has: string): (service: string) => Read {
  return (service) => ({ tool: 'get_traces', arguments: { service, failed: true }, sign: { has } });
}

/** Fields, as they stand side by side in a reply. */
export function asFields(fields: object): string {
  return JSON.stringify(fields).slice(1, -1);
}

/** The first line that the second version of a file has gained or, failing that, lost. */
export function sourceChanged(path: string, before: string, after: string): Read {
  const onlyIn = (text: string, other: string): string | undefined =>
    text.split('\n').find((line) => !other.includes(line.trim()));
  const inJson = (text: string): string => JSON.stringify(text.trim()).slice(1, -1);
  const [gained, lost] = [onlyIn(after, before), onlyIn(before, after)];
  const sign = gained === undefined ? { lacks: inJson(lost ?? before) } : { has: inJson(gained) };
  return { tool: 'read_source', arguments: { path, lines: 1000 }, sign };
}
