import { type App, serviceFolder } from '../apps/app.ts';
import type { CodeSite } from '../apps/fault-sites.ts';
import { applyEdits, type Edit } from '../changes/edits.ts';
import { filesIn } from '../changes/layout.ts';
import { ridingDefect } from './code-defect.ts';
import { shippedByDeploy } from './defective-deploy.ts';
import { faultId, type Mechanism, type Part, type Site } from './fault.ts';
import { sourceChanged } from './reads.ts';
import { listedSites } from './sites.ts';
import { twinSite } from './twin-site.ts';
import { twinsOf } from './twins.ts';

export interface CodeMechanism extends Mechanism {
  sitesOf(app: App): readonly CodeSite[];
}

/** A code mechanism: a kind of diff that passes lint and unit tests, and fails under traffic. Applications list the diffs. */
export function code(spec: { name: string; summary: string; part?: Part; leaks?: boolean }): CodeMechanism {
  const sitesOf = (app: App): readonly CodeSite[] => listedSites(app).code?.[spec.name] ?? [];
  return {
    name: spec.name,
    family: 'code',
    summary: spec.summary,
    part: spec.part,
    sitesOf,
    faultsOf: (app) =>
      [
        ...sitesOf(app).map((site) => codeSite(app, spec.name, site, true)),
        ...twinsOf(app).flatMap((twin) => (twin.mechanism === spec.name ? twinSite(app, twin) : [])),
      ].map((site) => ({ ...site, leaks: spec.leaks })),
  };
}

/** Throws an `EditConflict` if the diff does not apply to the known-good code. */
export function codeSite(app: App, mechanism: string, site: CodeSite, trusted: boolean): Site {
  const location = { target: serviceOf(site), variant: site.in };
  const [id, path, edits] = [faultId(mechanism, location), pathOf(app, site), editsOf(app, site)];
  const after =
    applyEdits(
      filesIn(app.files, (each) => each === path),
      edits,
    ).tree[path] ?? '';
  return {
    ...location,
    reveals: [sourceChanged(path, app.files[path] ?? '', after)],
    ...shippedByDeploy(id, () => ridingDefect(app, { id, service: location.target, edits, trusted })),
  };
}

export function serviceOf({ file }: CodeSite): string {
  return file.slice(0, file.indexOf('/'));
}

function pathOf(app: App, site: CodeSite): string {
  return serviceFolder(app, serviceOf(site)) + site.file.slice(site.file.indexOf('/') + 1);
}

export function editsOf(app: App, site: CodeSite): (Edit & { kind: 'text' })[] {
  const path = pathOf(app, site);
  return site.edits.map(([find, replace]) => ({ kind: 'text', path, find, replace }));
}
