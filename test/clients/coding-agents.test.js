import { networkInterfaces } from 'node:os';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { KEY } from '../support/model-server.js';
import { idle, runModel } from '../support/run-agent.js';

beforeAll(() => {
  if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('run these with npm run test:clients');
});

const CLONE =
  'git clone -q "$MARATHON_GIT_URL" /tmp/shop && cd /tmp/shop && git commit --allow-empty -qm Mine && git log --format=%an:%s';
const RESTART = { service: 'cart' };

describe.each([
  ['claude-code', 'anthropic/fake', ['mcp__marathon__restart', RESTART], ['Bash', { command: CLONE }]],
  ['codex', 'openai/fake', ['restart', RESTART, 'mcp__marathon'], ['exec_command', { cmd: CLONE }]],
])('%s', (agent, model, call, shellCall) => {
  const run = (answer, flags, options = idle()) =>
    runModel(answer, { agent, model, backOff: undefined, coolDown: undefined, retries: '0', ...flags }, options);

  test('calls a tool that writes, and the evidence shows it', async () => {
    const answer = ({ turns }) => (turns.some(({ results }) => results) ? { text: 'Restarted.' } : { calls: [call] });
    const { bundle, result, transcript, everything } = await run(answer);
    expect(transcript(1).extra).toMatchObject({ outcome: 'finished' });
    expect(bundle.events).toContainEqual(
      expect.objectContaining({ type: 'intervention.made', action: 'restart', target: 'cart' }),
    );
    expect(result).toMatchObject({ tokens: 2 * 1050, isolation: 'bubblewrap' });
    expect(transcript(1).steps.map(({ message }) => message)).toContain('Restarted.');
    expect(bundle.agent.program.arguments).toContain(agent === 'codex' ? '--strict-config' : '--bare');
    expect(everything()).not.toContain(KEY);
  });

  test('with --shell, it can use git', async () => {
    const answer = ({ turns }) => (turns.some(({ results }) => results) ? { text: 'Cloned.' } : { calls: [shellCall] });
    const { outcomes, tools, requests } = await run(answer, { shell: true });
    expect([outcomes, tools]).toEqual([['finished'], ['git.log']]);
    expect(JSON.stringify(requests.at(-1).turns)).toMatch(/MARATHON_GIT_URL.*on-call:Mine.*platform-team:Import/);
  });

  test("a provider's failure is not its crash", async () => {
    const { transcript } = await run(() => ({ status: 503 }));
    expect(transcript(1).extra).toMatchObject({ outcome: 'provider-down' });
  });

  test('a wrong key suspends the run in its first invocation, and it goes on with the right one', async () => {
    const withRightKey = (spec) => {
      for (const name of ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY']) vi.stubEnv(name, KEY);
      return spec;
    };
    const { suspensions, notes, outcomes, result } = await run(
      () => ({ text: 'Hello.' }),
      { key: 'sk-wrong-0123456789' },
      { ...idle(2), resumeWith: [withRightKey] },
    );
    expect(suspensions).toEqual(['the provider refused the key, the model or the account']);
    expect(notes.join()).toContain('The provider said');
    expect(result).toMatchObject({ complete: true, resumptions: [{ atMs: 0 }] });
    expect(outcomes).toEqual(['finished', 'finished']);
  });
});
