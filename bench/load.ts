/** Measures the traffic that each service gets when all is well, and writes it to the application's load.json. */
import { APP_NAMES, loadApp } from '../apps/index.ts';
import { loadPathOf } from '../apps/repository.ts';
import { writeAtomically } from '../common/disk.ts';
import { jsonByLine } from '../faults/catalogue.ts';
import { loadOf, measureCalls } from '../orchestrator/admission/embedded/load.ts';

for (const name of APP_NAMES) {
  const calls = await measureCalls(loadApp(name));
  writeAtomically(loadPathOf(name), jsonByLine([...calls].map(([service, seen]) => [service, loadOf(seen)])));
  console.log(`wrote ${loadPathOf(name)}`);
}
