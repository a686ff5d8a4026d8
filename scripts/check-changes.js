/**
 * Checks an application's library of changes, far more cheaply than admission does. Build first.
 *
 *     node scripts/check-changes.js APP [SERVICE | SERVICE/SLUG]... [--no-play]
 */
import { parseArgs } from 'node:util';
import { loadApp } from '../dist/apps/index.js';
import { changesOf } from '../dist/changes/library.js';
import { InputError } from '../dist/common/errors.js';
import { candidatesOf } from '../dist/faults/catalogue.js';
import { twinsOf } from '../dist/faults/twins.js';
import { checkPairs, checkSites, checkSound, checkTwin } from './change-checks/gates.js';
import { checkMasking } from './change-checks/masking.js';
import { playSound, playTwin } from './change-checks/trials.js';
import { checkTypes } from './change-checks/types.js';

// A twin may drop a promise that later rejects. A run ignores such a rejection too.
process.on('unhandledRejection', () => undefined);

const report = {
  note: (subject, text) => console.log(`note ${subject}: ${text}`),
  fail(subject, text) {
    process.exitCode = 1;
    console.log(`FAIL ${subject}: ${text.replaceAll('\n', '\n    ')}`);
  },
};

async function check([name = '', ...wanted], { 'no-play': noPlay }) {
  const app = loadApp(name);
  candidatesOf(app);
  const all = app.services.flatMap((service) => changesOf(app, service.name));
  const names = ({ service, slug }) => [service, slug, `${service}/${slug}`];
  const known = [...app.services.map((service) => service.name), ...all.flatMap(names)];
  const unknown = wanted.find((each) => !known.includes(each));
  if (unknown) throw new InputError(`${name} has no service or change "${unknown}"`);
  const isWanted = (change) => wanted.length === 0 || names(change).some((each) => wanted.includes(each));
  const [changes, twins] = [all.filter(isWanted), twinsOf(app).filter(isWanted)];

  const passing = { changes: [], twins: [] };
  for (const change of changes) if (await checkSound(app, change, report)) passing.changes.push(change);
  for (const twin of twins) if (await checkTwin(app, twin, report)) passing.twins.push(twin);
  await checkPairs(app, passing.changes, report);
  const services = app.services.map((each) => each.name).filter((each) => wanted.length === 0 || wanted.includes(each));
  for (const service of services) await checkSites(app, service, report);
  checkTypes(app, changes, report);
  if (!noPlay) {
    await playSound(app, passing.changes, report);
    for (const twin of passing.twins) await playTwin(app, twin, report);
    for (const service of services) await checkMasking(app, service, passing.twins, report);
  }
  console.log(`${name}: ${changes.length} changes and ${twins.length} twins checked`);
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { 'no-play': { type: 'boolean' } } });
try {
  await check(positionals, values);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  report.fail('input', error.message);
}
