import { defineConfig } from 'vitest/config';

// No test asserts how long something takes, so the limit only stops one that hangs.
const hangs = { testTimeout: 900_000, hookTimeout: 900_000 };

// The tests and the commands that they start inherit this, and so leave the user's cache of paired runs alone.
process.env.MARATHON_CACHE = 'off';

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...hangs,
          name: 'quick',
          include: ['test/**/*.test.js'],
          exclude: ['test/{acceptance,browser,clients,cluster,gitea,protocols}/**'],
        },
      },
      { test: { ...hangs, name: 'acceptance', include: ['test/acceptance/**/*.test.js'] } },
      { test: { ...hangs, name: 'browser', include: ['test/browser/**/*.test.js'] } },
      { test: { ...hangs, name: 'clients', include: ['test/clients/**/*.test.js'] } },
      {
        test: {
          ...hangs,
          name: 'protocols',
          include: ['test/protocols/**/*.test.js'],
          globalSetup: 'test/support/protocol-clients.js',
        },
      },
      ...['cluster', 'gitea'].map((name) => ({
        test: {
          ...hangs,
          name,
          include: [`test/${name}/**/*.test.js`],
          globalSetup: 'test/support/local-cluster.js',
          fileParallelism: false,
        },
      })),
    ],
  },
});
