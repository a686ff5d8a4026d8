/**
 * A probe runs the other services' known-good code, and users meet their harmless changes. So no harmless change of
 * another service may keep a defect from showing: the agent would lose a fault that hurt nobody. Nor may one of the
 * defect's own service, unless the defect's commit keeps it out.
 */
import { draftOf } from '../../dist/changes/draft.js';
import { changesOf, requirementsOf } from '../../dist/changes/library.js';
import { keepsOut } from '../../dist/changes/reservations.js';
import { editsOf, serviceOf } from '../../dist/faults/code.js';
import { ridingDefect, twinDefect } from '../../dist/faults/code-defect.js';
import { wrongSettingItem } from '../../dist/faults/config.js';
import { faultId } from '../../dist/faults/fault.js';
import { CODE_MECHANISMS, CONFIG_MECHANISMS } from '../../dist/faults/mechanisms.js';
import { failingShare } from '../../dist/orchestrator/admission/embedded/screen.js';
import { nameOf, withFlagsOn, withMergeable } from './trees.js';

/** The tree with as many of the changes as merge, and their flags on. */
function withAll(app, start, changes) {
  const { tree, merged } = withMergeable(start, changes);
  return withFlagsOn(app, tree, merged);
}

/** A listed defect's commit, and the tree with it. */
function withCarrier(app, mechanism, site) {
  const service = serviceOf(site);
  const id = faultId(mechanism.name, { target: service, variant: site.in });
  const [item] = ridingDefect(app, { id, service, edits: editsOf(app, site), trusted: true }).commits;
  return [item, withFlagsOn(app, draftOf(app.files, [item]).at(-1).after, item.change ? [item.change] : [])];
}

/** A wrong setting's name and commit, and the tree with it. */
function withSetting(app, mechanism, wrong) {
  const item = wrongSettingItem(app, wrong.service, wrong);
  const name = faultId(mechanism.name, { target: wrong.service, variant: wrong.variant });
  return [name, item, draftOf(app.files, [item]).at(-1).after];
}

/** Whether the service's probe would fail. Some wrong settings keep it from starting at all. */
async function showsIn(app, tree, service) {
  try {
    return (await failingShare(app, tree, service)) > 0;
  } catch (error) {
    if (error.message.startsWith(`${service} did not become ready`)) return true;
    throw error;
  }
}

export async function checkMasking(app, service, twins, report) {
  const listed = CODE_MECHANISMS.flatMap((mechanism) =>
    mechanism
      .sitesOf(app)
      .filter((site) => serviceOf(site) === service)
      .map((site) => [`${mechanism.name}/${service}/${site.in}`, ...withCarrier(app, mechanism, site)]),
  );
  const own = twins
    .filter((twin) => twin.service === service)
    .map((twin) => [nameOf(twin), twinDefect(app, twin).commits[0], withAll(app, app.files, [twin])]);
  const settings = CONFIG_MECHANISMS.flatMap((mechanism) =>
    mechanism
      .sitesOf(app)
      .filter((wrong) => wrong.service === service)
      .map((wrong) => withSetting(app, mechanism, wrong)),
  );
  const elsewhere = app.services.flatMap(({ name }) => (name === service ? [] : changesOf(app, name)));
  const shows = (tree) => showsIn(app, tree, service);
  for (const [name, { change, spared }, tree] of [...listed, ...own, ...settings]) {
    const isInTheWay = (each) => each.slug === change?.slug || keepsOut(spared, each);
    const beside = changesOf(app, service).filter((each) => ![each, ...requirementsOf(each)].some(isInTheWay));
    const others = [...elsewhere, ...beside];
    // A defect that needs users' traffic to show, such as a leak, cannot be judged here.
    if ((await shows(withAll(app, tree, others))) || !(await shows(tree))) continue;
    report.fail(name, `it does not show once ${await culprit(app, tree, others, shows)} has shipped`);
  }
}

/** By bisection, the first change with which the defect no longer shows. */
async function culprit(app, tree, changes, shows) {
  let [low, high] = [0, changes.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (await shows(withAll(app, tree, changes.slice(0, middle)))) low = middle;
    else high = middle;
  }
  return nameOf(changes[low]);
}
