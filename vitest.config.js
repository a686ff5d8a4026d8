import { defineConfig } from 'vitest/config';

// Tests wait on the virtual clock, never on the wall clock, so the limit only stops one that hangs.
const hangs = { testTimeout: 900_000, hookTimeout: 900_000 };

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      { test: { ...hangs, name: 'quick', include: ['test/**/*.test.js'], exclude: ['test/acceptance/**'] } },
      { test: { ...hangs, name: 'acceptance', include: ['test/acceptance/**/*.test.js'] } },
    ],
  },
});
