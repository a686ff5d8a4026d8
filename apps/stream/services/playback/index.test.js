import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { start } from './index.js';

const context = (status) =>
  fakeContext({
    config: { 'premium.screens': 4, 'premium.maxHeight': 2160, 'lease.seconds': 90 },
    calls: {
      'identity.whoIs': () => ({ plan: 'premium' }),
      'library.get': () => ({ status }),
      'packager.manifest': () => ({ renditions: [{ height: 720 }], segments: 3 }),
      'license.issue': ({ height }) => ({ key: `key-${height}` }),
    },
  });

test('a live video plays with a license', async () => {
  const { license } = await start(context('live'), { token: 't', videoId: 'v', screen: 'tv' });
  assert.deepEqual(license, { key: 'key-720' });
});

test('a blocked video does not play', async () => {
  await assert.rejects(start(context('blocked'), { token: 't', videoId: 'v', screen: 'tv' }), { status: 404 });
});
