/** The checks that play no traffic. */
import { diffLines } from 'diff';
import { applies, applyEdits, editsBetween } from '../../dist/changes/edits.js';
import { Gates } from '../../dist/changes/gates.js';
import { isTest, settingsOf } from '../../dist/changes/layout.js';
import { changesOf, requirementsOf } from '../../dist/changes/library.js';
import { obtain, sum } from '../../dist/common/collections.js';
import { editsOf, serviceOf } from '../../dist/faults/code.js';
import { CODE_MECHANISMS } from '../../dist/faults/mechanisms.js';
import { nativeEngine } from '../../dist/venues/runtime/native.js';
import { nameOf, withChange } from './trees.js';

const LINES = { least: 8, most: 80 };
const PLATFORM_KEY = /^(upstream|db|cache|queue)\.(\w+\.)?address$/;
const gates = new Map();

async function gateFailure(app, tree, service) {
  const failure = await obtain(gates, app, () => new Gates(app)).check(tree, service, nativeEngine);
  return failure && `${failure.gate}:\n${failure.output.replace(/^ok - .*\n?/gm, '').trimEnd()}`;
}

function linesChanged({ before, after }, paths) {
  const parts = paths.flatMap((path) => diffLines(before[path] ?? '', after[path] ?? ''));
  return sum(parts.map(({ added, removed, count }) => (added || removed ? count : 0)));
}

/** Resolves with whether the change passes the gates. */
export async function checkSound(app, change, report) {
  const { service, before, after } = change;
  const fail = (text) => report.fail(nameOf(change), text);
  const paths = change.edits.map(({ path }) => path);
  const outsideTests = linesChanged(
    change,
    paths.filter((path) => !isTest(path)),
  );
  if (linesChanged(change, paths) < LINES.least) fail(`it changes fewer than ${LINES.least} lines`);
  if (outsideTests > LINES.most) fail(`it changes ${outsideTests} lines besides its tests; ${LINES.most} is the most`);
  const [was, now] = [before, after].map((tree) => settingsOf(app, tree, service, 'zone-a'));
  for (const key of Object.keys(was).filter((each) => was[each] !== now[each]))
    fail(`it changes the setting ${key}; a change may only add settings`);
  for (const key of Object.keys(change.settings).filter((each) => PLATFORM_KEY.test(each)))
    fail(`it adds ${key}, but a service's dependencies are those of its known-good config`);
  const failure = await gateFailure(app, withChange(app.files, change), service);
  if (failure) fail(`it fails ${failure}`);
  return !failure;
}

/** Resolves with whether the twin passes the gates. */
export async function checkTwin(app, twin, report) {
  const paths = editsBetween(twin.sound.after, twin.after).map(({ path }) => path);
  if (paths.some(isTest))
    report.fail(nameOf(twin), "it edits a test; a twin must pass its sound change's tests as they are");
  const failure = await gateFailure(app, withChange(app.files, twin), twin.service);
  if (failure) report.fail(nameOf(twin), `it fails ${failure}`);
  return !failure;
}

/** Two changes of a service may conflict. If they merge, the result must pass the gates. */
export async function checkPairs(app, changes, report) {
  for (const [index, change] of changes.entries()) {
    const others = changesOf(app, change.service).filter((other) => !changes.slice(0, index + 1).includes(other));
    for (const other of others.filter((each) => !requirementsOf(change).includes(each))) {
      const pair = `${nameOf(change)} and ${other.slug}`;
      const tree = withChange(withChange(app.files, change), other);
      const failure = tree && (await gateFailure(app, tree, change.service));
      if (!tree) report.note(pair, 'they conflict, so they are never in together');
      if (failure) report.fail(pair, `together they fail ${failure}`);
    }
  }
}

/** A listed defect is shipped inside a change of its service, so one must merge with it and let it through the gates. */
export async function checkSites(app, service, report) {
  for (const mechanism of CODE_MECHANISMS) {
    for (const site of mechanism.sitesOf(app).filter((each) => serviceOf(each) === service)) {
      const edits = editsBetween(app.files, applyEdits(app.files, editsOf(app, site)).tree);
      let carried = false;
      for (const tree of changesOf(app, service).map((change) => withChange(app.files, change)))
        carried ||= applies(tree, edits) && !(await gateFailure(app, applyEdits(tree, edits).tree, service));
      if (!carried)
        report.fail(`${mechanism.name}/${service}/${site.in}`, 'no change of its service can carry this listed defect');
    }
  }
}
