import { targetsOfFault } from './attribution.ts';
import type { Fault } from './history.ts';
import type { Report } from './incidents.ts';
import { missed, reached, type Verdict } from './verdict.ts';

/** A fault is localized if its incident names the target, and the guilty commit or the category. Of two changes, either will do. */
export function judgeLocalization(fault: Fault, report: Report): Verdict {
  const { rootCause, incident } = report;
  const events = [fault, report];
  if (!rootCause) return missed('no-root-cause', `${incident} gives no root cause`, events);
  const { target } = rootCause;
  const cause = causeIn(fault, target);
  if (!cause) {
    const targets = targetsOfFault(fault).join(' or ');
    return missed('wrong-target', `${incident} blames ${target}, but the target was ${targets}`, events);
  }
  const [kind, right] =
    'change' in cause ? (['change', cause.change] as const) : (['category', cause.category] as const);
  const named = rootCause[kind];
  if (named === right) return reached(`${incident} names ${target} and ${kind} ${right}`, events);
  const instead = named === undefined ? `no ${kind}` : `${kind} ${named}`;
  const woke = named !== undefined && named === fault.wokenBy ? ', which only woke the defect' : '';
  const reason = `${incident} names ${target} with ${instead}${woke}, but it was ${kind} ${right}`;
  return missed(`wrong-${kind}`, reason, events);
}

/** The cause to name along with a target, or undefined if the fault is not there. */
export function causeIn({ target, cause, partner }: Fault, named: string | undefined): Fault['cause'] | undefined {
  if (named === target) return cause;
  return partner && named === partner.target ? { change: partner.change } : undefined;
}
