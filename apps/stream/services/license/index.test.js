import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { issue } from './index.js';

const context = () =>
  fakeContext({ config: { 'vault.environment': 'test', 'vault.keyId': 1, 'hardware.fromHeight': 1080 } });

test('large pictures need hardware', async () => {
  assert.deepEqual(await issue(context(), { videoId: 'a', height: 2160 }), {
    key: '80',
    level: 'hardware',
    issuer: 'vault-test',
  });
  assert.equal((await issue(context(), { videoId: 'a', height: 480 })).level, 'software');
});

test('a license needs a height', async () => {
  await assert.rejects(issue(context(), { videoId: 'a' }), { status: 400 });
});
