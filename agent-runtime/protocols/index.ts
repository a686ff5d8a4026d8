import { obtain } from '../../common/collections.ts';
import type { Tool } from '../tools/tool.ts';
import { PROTOCOL_NAMES, type ProtocolName } from './names.ts';
import type { Protocol } from './protocol.ts';

/** Each is loaded by its first request, so that a run pays only for those that its agent speaks. */
const LOADERS: Record<ProtocolName, () => Promise<{ protocol: Protocol }>> = {
  git: () => import('./git/index.ts'),
  kubernetes: () => import('./kubernetes/index.ts'),
  prometheus: () => import('./prometheus/index.ts'),
  alertmanager: () => import('./alertmanager/index.ts'),
  loki: () => import('./loki/index.ts'),
  tempo: () => import('./tempo/index.ts'),
};

export async function loadProtocol(name: ProtocolName): Promise<Protocol> {
  return (await LOADERS[name]()).protocol;
}

const toolsByProtocol = new Map<Protocol | undefined, ReadonlyMap<string, Tool>>();

/** The tools of the protocol to which a name such as `loki.query` belongs. */
export async function toolsBeside(tool: string): Promise<ReadonlyMap<string, Tool>> {
  const name = PROTOCOL_NAMES.find((each) => tool.startsWith(`${each}.`));
  const protocol = name && (await loadProtocol(name));
  return obtain(toolsByProtocol, protocol, () => new Map(protocol?.tools.map((each) => [each.name, each])));
}
