import { expect, test } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { draftOf } from '../../changes/draft.ts';
import { filesOf } from '../../changes/layout.ts';
import { changesOf, isSame, requirementsOf } from '../../changes/library.ts';
import { keepsOut } from '../../changes/reservations.ts';
import { editsOf, serviceOf } from '../../faults/code.ts';
import { ridingDefect, twinDefect } from '../../faults/code-defect.ts';
import { faultId } from '../../faults/fault.ts';
import { CODE_MECHANISMS } from '../../faults/mechanisms.ts';
import { traitsOfTwin } from '../../faults/twin-traits.ts';
import { twinsOf } from '../../faults/twins.ts';

function defectsOf(app) {
  const listed = CODE_MECHANISMS.flatMap((mechanism) =>
    mechanism.sitesOf(app).map((site) => {
      const service = serviceOf(site);
      const id = faultId(mechanism.name, { target: service, variant: site.in });
      return [id, ridingDefect(app, { id, service, edits: editsOf(app, site), trusted: true })];
    }),
  );
  const twins = twinsOf(app).map((twin) => [
    faultId(twin.mechanism, { target: twin.service, variant: twin.slug }),
    twinDefect(app, twin, traitsOfTwin(app, twin)),
  ]);
  return [...listed, ...twins];
}

// Otherwise the guilty commit would always be the only one in its deploy that changes code.
test.each(APP_NAMES)('every code defect of %s has an unrelated change that fits into its deploy', (name) => {
  const app = loadApp(name);
  const defects = defectsOf(app);
  const alone = defects.filter(([, { service, commits }]) => {
    const [guilty] = commits;
    const own = [guilty.change, ...requirementsOf(guilty.change)];
    const isRelated = (change) => own.some((each) => isSame(each, change)) || keepsOut(guilty.spared, change);
    return !changesOf(app, service).some(
      (change) =>
        ![change, ...requirementsOf(change)].some(isRelated) &&
        draftOf(filesOf(app, app.files, service), [{ change }, guilty]),
    );
  });
  expect(defects.length).toBeGreaterThan(100);
  expect(alone.map(([id]) => id)).toEqual([]);
});
