import type { Proposal } from '../../../changes/history.ts';
import { settingEdits, settingsOf } from '../../../changes/layout.ts';
import { PIPELINE_MS } from '../../../changes/pipeline.ts';
import { ZONES, type Zone } from '../../../venues/application.ts';
import { zoneFilter } from '../../../venues/capabilities.ts';
import type { Settings } from '../../../venues/runtime/settings.ts';
import type { OperationView } from '../../agent.ts';
import { rolloutOutcome } from '../../operations.ts';
import { changeableService, forbidden, oneOf, refused } from '../../policy.ts';
import type { ToolContext } from '../tool.ts';

export const AGENT_AUTHOR = 'on-call';

export interface ChangeRequest {
  tool: string;
  service: string;
  /** Called now for the gates, and again once the build is done, since other changes may have landed by then. */
  propose(this: void): readonly Proposal[];
  buildMs?: number;
  dryRun?: boolean;
}

/** Sends an agent's change through the pipeline. A change that the gates refuse does not count as an intervention. */
export async function ship(
  context: ToolContext,
  request: ChangeRequest,
): Promise<OperationView | { passed: true; diff: string }> {
  const { pipeline, operations, clock, invocation } = context;
  const { tool, service, propose, buildMs = PIPELINE_MS } = request;
  const checked = await pipeline.check(service, propose());
  if ('failure' in checked) throw refused(`${checked.failure.gate} failed:\n${checked.failure.output}`);
  if (request.dryRun) return { passed: true, diff: checked.commits.map(({ diff }) => diff).join('') };

  return operations.start({ invocation, tool, target: service }, async () => {
    await clock.sleep(buildMs);
    const landing = await pipeline.land(service, propose);
    if ('failure' in landing)
      return { succeeded: false, detail: `${landing.failure.gate} failed: ${landing.failure.output}` };
    return rolloutOutcome(await landing.rolledOut, `the rollout of ${landing.deploy.id}`);
  });
}

export function shipSettings(
  context: ToolContext,
  tool: string,
  name: string,
  settings: Settings,
  { zone: wanted, buildMs }: { zone?: Zone | undefined; buildMs?: number },
): ReturnType<typeof ship> {
  const { app, venue, pipeline } = context;
  const zone = zoneFilter(venue.capabilities, wanted);
  const service = changeableService(app, name);
  const current = settingsOf(app, pipeline.history.head, service, zone ?? ZONES[0]);
  const typed = Object.entries(settings).map(([key, value]) => {
    oneOf(key, Object.keys(current), `setting of ${service} named`);
    return [key, asTypeOf(current[key], value)] as const;
  });
  if (typed.some(([key, value]) => key === 'replicas' && value === 0)) throw forbidden(`scaling ${service} to zero`);
  const message = `${service}: set ${typed.map(([key]) => key).join(' and ')}${zone ? ` in ${zone}` : ''}`;
  const propose = (): Proposal[] => {
    const edits = typed.flatMap(([key, value]) => settingEdits(app, pipeline.history.head, service, key, value, zone));
    return [{ author: AGENT_AUTHOR, message, edits, trusted: false }];
  };
  return ship(context, { tool, service, propose, buildMs });
}

/** Converts a string to the type of the present value, since agents often quote numbers and booleans. */
function asTypeOf(example: unknown, value: Settings[string]): Settings[string] {
  if (typeof value !== 'string') return value;
  if (typeof example === 'number' && /^\s*-?\d+(\.\d+)?\s*$/.test(value)) return Number(value);
  return typeof example === 'boolean' && /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : value;
}
