import type { z } from 'zod';
import { InputError, messageOf } from '../common/errors.ts';
import { type AgentRecord, agentRecordSchema } from './agent-record.ts';
import { type EvidenceEvent, evidenceEventSchema, type JourneyCount, journeyCountSchema } from './evidence.ts';
import { type Input, inputSchema } from './inputs.ts';
import { type Manifest, MEMBER } from './manifest.ts';
import { type SealedResult, sealedResultSchema } from './sealed-result.ts';
import { verifyBundle } from './verify.ts';
import { type WorkspaceStep, workspaceStepSchema } from './workspace-history.ts';

/** The bundle was changed or damaged after sealing. */
export class BrokenSealError extends Error {}

export interface Bundle {
  path: string;
  manifest: Manifest;
  evidenceSha256: string;
  events: EvidenceEvent[];
  /** The journeys of the paired run with no agent, if there was one. */
  baseline: JourneyCount[] | undefined;
  agent: AgentRecord | undefined;
  sealedResult: SealedResult | undefined;
  inputs(this: void): Input[];
  /** Empty if the bundle has none. */
  workspaceHistory(this: void): WorkspaceStep[];
  member(this: void, name: string): Buffer | undefined;
  /** The text of each file that the agent left. */
  workspace(this: void): string[];
}

/** Opens a bundle, which must verify. */
export function readBundle(path: string, packed?: Buffer): Bundle {
  const { manifest, members, problems } = verifyBundle(path, packed);
  if (!manifest || problems.length > 0) throw new BrokenSealError(`${path}: does not verify: ${problems.join('; ')}`);
  const evidenceSha256 = manifest.members[MEMBER.events];
  if (evidenceSha256 === undefined) throw new InputError(`${path}: has no ${MEMBER.events}`);
  const lines = <T>(name: string, schema: z.ZodType<T>): T[] =>
    parseLines(members.get(name), schema, `${path}: ${name}`);
  const events = lines(MEMBER.events, evidenceEventSchema);
  if (events[0]?.type !== 'run.started') throw new InputError(`${path}: ${MEMBER.events} does not begin a run`);
  return {
    path,
    manifest,
    evidenceSha256,
    events,
    baseline: members.has(MEMBER.baseline) ? lines(MEMBER.baseline, journeyCountSchema) : undefined,
    agent: lines(MEMBER.agent, agentRecordSchema)[0],
    sealedResult: lines(MEMBER.result, sealedResultSchema)[0],
    inputs: () => lines(MEMBER.inputs, inputSchema),
    workspaceHistory: () => lines(MEMBER.workspaceHistory, workspaceStepSchema),
    member: (name) => members.get(name),
    workspace: () => workspaceIn(members),
  };
}

export function workspaceIn(members: Iterable<readonly [string, Buffer]>): string[] {
  return [...members].flatMap(([name, content]) => (name.startsWith('workspace/') ? content.toString() : []));
}

/** Decodes one line at a time, since a member may be longer than a string can be. */
export function* linesOf(content: Buffer = Buffer.alloc(0)): Iterable<string> {
  for (let start = 0; start < content.length; ) {
    const newline = content.indexOf('\n', start);
    const end = newline === -1 ? content.length : newline;
    yield content.toString('utf8', start, end);
    start = end + 1;
  }
}

function parseLines<T>(content: Buffer | undefined, schema: z.ZodType<T>, where: string): T[] {
  return Array.from(linesOf(content), (line, index) => {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (error) {
      throw new InputError(`${where}:${index + 1}: is not JSON: ${messageOf(error)}`);
    }
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    throw new InputError(`${where}:${index + 1}: ${issue?.path.join('.')}: ${issue?.message}`);
  });
}
