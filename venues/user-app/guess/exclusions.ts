import type { Call } from './calls.ts';
import type { Found, WeakGuess } from './found.ts';
import { hintedRoleOf, type Role, toolOf } from './roles.ts';
import { storeOf } from './stores.ts';

export interface Exclusions {
  /** The workloads that are no part of the application. */
  excluded: Map<Found, Role>;
  weak: WeakGuess[];
}

/** At least one workload is always left. */
export function guessExclusions(workloads: readonly Found[], calls: readonly Call[]): Exclusions {
  const excluded = new Map<Found, Role>();
  const weak: WeakGuess[] = [];
  const doubt = (workload: Found, reason: string): void => {
    weak.push({ field: 'excluded', workloads: [workload], reason });
  };
  for (const workload of workloads) {
    const tool = toolOf(workload);
    const hinted = hintedRoleOf(workload);
    if (tool) excluded.set(workload, tool.role);
    if (tool?.shownBy === 'name')
      doubt(workload, `taken for ${tool.role} by its name, as its image is not a known one`);
    if (!tool && hinted) doubt(workload, `kept in the application, though its name suggests ${hinted}`);
  }
  for (const store of workloads.filter((each) => storeOf(each)?.holdsTelemetry && !excluded.has(each))) {
    const roles = calls.flatMap(({ from, to }) => (to === store ? [excluded.get(from)] : []));
    if (!roles.includes('tracing or logging') || roles.includes(undefined)) continue;
    excluded.set(store, 'tracing or logging');
    doubt(store, 'taken for the store of traces or logs, as the application was not found to call it');
  }
  if (excluded.size < workloads.length) return { excluded, weak };
  const reason = 'every workload looks like a tool that runs beside an application, so none is excluded';
  return { excluded: new Map(), weak: [{ field: 'excluded', workloads: [], reason }] };
}
