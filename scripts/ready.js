/**
 * Makes a checkout ready: installs what it lacks, and builds the product and SQLite's addon. With --omit=dev, it needs
 * no development tools and checks no types. npm scripts call it themselves, since `ignore-scripts` skips a pre-script.
 */
import { node, TSC } from './run.js';

const flags = process.argv.slice(2);

node('scripts/install.js', ...flags);
if (!flags.includes('--omit=dev')) node(TSC);
node('scripts/build.js');
const { ensureSqliteAddon } = await import('../dist/common/sqlite-addon.js');
try {
  ensureSqliteAddon();
} catch (error) {
  console.error(`marathon: ${error.message}`);
  process.exit(1);
}
