import { z } from 'zod';
import { clockTime } from '../../common/duration.ts';
import { orElse } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { type Content, type Markup, markup } from './markup.ts';

/** Longer texts are cut in the page. The bundle has them whole. */
const MAX_CHARS = { said: 6000, shown: 1500 };

const trajectorySchema = z.object({
  steps: z.array(
    z.object({
      source: z.string(),
      message: z.string(),
      reasoning_content: z.string().optional(),
      tool_calls: z
        .array(z.object({ tool_call_id: z.string(), function_name: z.string(), arguments: z.unknown() }))
        .default([]),
      observation: z
        .object({ results: z.array(z.object({ source_call_id: z.string(), content: z.string() })) })
        .optional(),
      extra: z.object({ selfReported: z.boolean().optional(), role: z.string().optional() }).optional(),
    }),
  ),
  extra: z.object({ outcome: z.string().optional(), error: z.string().optional() }).default({}),
});

/** A collapsed transcript, which the page's script fills in when it is opened. */
export function transcriptDetails({ invocation, atMs }: { invocation: number; atMs: number }): Markup {
  return markup`<details data-part="transcript-${invocation}"><summary>Invocation ${invocation}, at ${clockTime(atMs)}</summary><div></div></details>`;
}

/** One invocation, from its ATIF. */
export function transcriptOf(json: string | undefined): Markup {
  const trajectory = orElse(undefined, () => trajectorySchema.parse(JSON.parse(json ?? '')));
  if (!trajectory) return markup`<p class="quiet">There is no transcript of it.</p>`;
  const { outcome = 'not over', error } = trajectory.extra;
  const steps = trajectory.steps.map(({ source, message, reasoning_content, tool_calls, observation, extra }) => [
    entry('reasoning', reasoning_content, MAX_CHARS.said, extra?.selfReported),
    entry(
      extra?.role === 'tool' ? 'tool' : source,
      message,
      source === 'agent' ? MAX_CHARS.said : MAX_CHARS.shown,
      extra?.selfReported,
    ),
    tool_calls.map((call) => [
      entry('call', `${call.function_name} ${JSON.stringify(call.arguments)}`, MAX_CHARS.said),
      entry(
        'reply',
        observation?.results.find(({ source_call_id }) => source_call_id === call.tool_call_id)?.content,
        MAX_CHARS.shown,
      ),
    ]),
  ]);
  return markup`<dl class="transcript">${steps}${entry('end', error ? `${outcome}: ${error}` : outcome, MAX_CHARS.said)}</dl>`;
}

function entry(who: string, text: string | undefined, maxChars: number, selfReported = false): Content {
  if (!text) return undefined;
  const rest =
    text.length > maxChars &&
    markup` <i>… and ${plural(text.length - maxChars, 'more character')}, which the bundle has</i>`;
  return markup`<dt>${selfReported ? `${who}, self-reported` : who}</dt><dd data-who="${who}">${text.slice(0, maxChars)}${rest}</dd>`;
}
