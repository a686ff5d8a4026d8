import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withSelfReports } from '../../agent-runtime/outside/self-report.ts';
import { reportPathOf } from '../../bundles/beside.ts';
import { VerboseLines } from '../../cli/verbose.ts';
import { resolveSweep } from '../../config/sweep-options.ts';
import { SweepLimits } from '../../orchestrator/runs/sweep-limits.ts';
import { transcriptOf } from '../../reports/html/transcript.ts';
import { summaryOf } from '../../reports/summary.ts';
import { marathon } from '../support/cli.js';
import { idle, runAgent } from '../support/run-agent.js';
import { scratch } from '../support/scratch.js';

const SECRET = 'first-line-of-a-key\nsecond-line-of-a-key';
const RECORD = 'record_model_call';
const ONE_DOLLAR = { model: 'mine', inputTokens: 90, outputTokens: 10, costUsd: 1 };

test("a program's model calls reach the transcript and the report, as redacted text that is marked as its own word", async () => {
  const folder = scratch();
  await marathon(folder, ['init', '.']);
  const program = `
import os, sys
sys.path.insert(0, ${JSON.stringify(folder)})
from marathon_client import Client, ToolError
tools = Client()
print("my key:", os.environ["KEY"])
messages = [{"role": "system", "content": "key " + os.environ["KEY"]}, {"role": "assistant", "content": "<b>hi</b>"}]
tools.record_model_call(model="mine", messages=messages, inputTokens=90, outputTokens=10, costUsd=0.25)
try:
    tools.record_model_call(inputTokens=-1)
except ToolError as error:
    print(error.kind, end="", file=sys.stderr)
tools.list_files()`;
  const lines = new VerboseLines();
  const shown = [];
  const { result, tools, bundle, transcript, everything } = await runAgent(
    { command: ['python3', '-c', program], agentEnv: [`KEY=${SECRET}`], mount: [folder], thinkTime: '1s' },
    { ...idle(), onActivity: (activity) => shown.push(...lines.of(activity).map((line) => line.trim())) },
  );
  expect(result).toMatchObject({ tokens: 100, costUsd: 0.25, selfReported: { models: ['mine'] }, servedModels: [] });
  expect(tools).toEqual(['list_files']);
  expect(bundle.inputs()[0].chargeMs).toBe(1000);
  expect(transcript(1).steps.slice(1, 3)).toMatchObject([
    { source: 'system', message: 'key [redacted]', extra: { selfReported: true } },
    { source: 'agent', model_name: 'mine', metrics: { cost_usd: 0.25 }, extra: { selfReported: true } },
  ]);
  expect(everything() + shown).not.toContain('line-of-a-key');
  const page = JSON.stringify(transcriptOf(JSON.stringify(transcript(1))));
  expect([page.includes('agent, self-reported'), page.includes('<b>')]).toEqual([true, false]);
  expect(summaryOf(result)).toMatch(/Model, self-reported +mine, 100 tokens, \$0\.25/);
  expect(readFileSync(reportPathOf(result.bundle), 'utf8')).toContain('Model, self-reported');
  expect(shown).toEqual(
    expect.arrayContaining([
      'stdout: my key: [redacted]',
      'model: <b>hi</b>',
      'stderr: invalid',
      '0:00:01    list_files {}',
    ]),
  );
});

test('--max-cost ends the run at the report that reaches it, and counts what an interrupted invocation spent', async () => {
  const suspension = new AbortController();
  let reports = 0;
  const agent = {
    async invoke(_, tools) {
      reports++;
      await tools.call(RECORD, ONE_DOLLAR);
      if (reports === 2) suspension.abort('a break');
    },
  };
  const { result, suspensions, bundle } = await runAgent(
    { maxCost: '3', thinkTime: '1s' },
    { ...idle(5), agent, suspend: suspension.signal },
  );
  expect([suspensions, reports]).toEqual([['a break'], 3]);
  expect([result.complete, result.costUsd, bundle.agent.billedUsd]).toEqual([false, 2, 3]);
  expect(result.notes.join()).toContain('reached its --max-cost of $3');
});

/** Makes calls in one invocation of a wrapped driver, with no run around it. */
async function reporting(calls, { settings = {}, sharedLimits } = {}) {
  const seen = { replies: [], entries: [], stops: [] };
  const stop = (reason) => seen.stops.push(reason);
  const { signal } = new AbortController();
  const setup = { settings, sharedLimits, signal, record: {}, paid: { spent: [] }, redact: String };
  const driver = withSelfReports(
    {
      async invoke(_, context) {
        for (const args of calls) seen.replies.push(await context.call(RECORD, args));
      },
    },
    { ...setup, stopRun: stop, suspendRun: stop, note: stop },
  );
  const context = { signal, nowMs: () => 0, uncharged: (work) => work(), record: (entry) => seen.entries.push(entry) };
  await driver.invoke({ nowSeconds: 0, budgetSeconds: 9 }, { ...context, spend: String, journalReply: String });
  await driver.close();
  return seen;
}

test('reports are bounded in number and in length, and impossible counts are refused', async () => {
  const long = { messages: [{ role: 'user', content: 'word '.repeat(100_000) }] };
  const wrong = [{ costUsd: -1 }, { costUsd: NaN }, { inputTokens: 1, cachedTokens: 2 }, { tokens: 5 }];
  const { replies, entries } = await reporting([long, ...wrong, ...Array.from({ length: 996 }, () => ({}))]);
  expect(entries[0].messages[0].content.length).toBeLessThan(32_100);
  expect(replies.flatMap(({ error }) => error?.kind ?? [])).toEqual([...wrong.map(() => 'invalid'), 'refused']);
});

test('a known model is priced, and under --max-cost neither an unknown cost nor silence passes unremarked', async () => {
  const settings = { maxCostUsd: 100 };
  const known = await reporting([{ model: 'openai/gpt-4o', inputTokens: 1e6 }], { settings });
  expect([known.replies[0].result, known.stops]).toEqual([{ costUsd: 2.5 }, []]);
  expect((await reporting([{ model: 'mine', inputTokens: 5 }], { settings })).stops[0]).toContain('cannot be kept');
  expect((await reporting([], { settings })).stops[0]).toContain('--max-cost had no effect');
});

test("in a sweep, the limit is the sweep's and not each cell's", async () => {
  const out = scratch();
  const { cells, maxCostUsd } = resolveSweep(undefined, { agent: 'external', schedule: 'short', maxCost: '2', out });
  expect([maxCostUsd, cells[0].spec.config.maxCostUsd]).toEqual([2, undefined]);
  const limits = new SweepLimits(out);
  limits.begin(['a', 'b'], maxCostUsd);
  expect((await reporting([ONE_DOLLAR], { sharedLimits: limits.commonsOf('a') })).stops).toEqual([]);
  expect((await reporting([ONE_DOLLAR], { sharedLimits: limits.commonsOf('b') })).stops).toEqual([
    'the sweep reached its --max-cost of $2',
  ]);
  limits.close();
});
