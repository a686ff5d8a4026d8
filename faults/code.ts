import { type App, serviceFolder } from '../apps/app.ts';
import { declarationAround, declarationsIn } from '../changes/declarations.ts';
import { applies, applyEdits, type Edit, editBetween, type Tree } from '../changes/edits.ts';
import { codeOf } from '../changes/layout.ts';
import { unique } from '../common/collections.ts';
import { type Defect, shipped } from './defective-deploy.ts';
import type { Mechanism } from './fault.ts';

/** A diff to one service. */
export interface CodeSite {
  /** Such as `cart/index.js`. */
  file: string;
  /** The function that goes wrong. It names the fault. */
  in: string;
  edits: readonly (readonly [find: string, replace: string])[];
}

export interface CodeMechanism extends Mechanism {
  sitesOf(app: App): readonly CodeSite[];
}

/** A code mechanism: diffs, by application, that pass lint and unit tests and then go wrong under traffic. */
export function code(spec: {
  name: string;
  summary: string;
  sites: Record<string, readonly CodeSite[]>;
}): CodeMechanism {
  const sitesOf = (app: App): readonly CodeSite[] => spec.sites[app.name] ?? [];
  return {
    name: spec.name,
    family: 'code',
    summary: spec.summary,
    sitesOf,
    faultsOf: (app) =>
      sitesOf(app).map((site) => ({
        target: serviceOf(site),
        variant: site.in,
        ...shipped(() => defectAt(app, site)),
      })),
  };
}

export function serviceOf({ file }: CodeSite): string {
  return file.slice(0, file.indexOf('/'));
}

export function editsOf(app: App, site: CodeSite): (Edit & { kind: 'text' })[] {
  const path = serviceFolder(app, serviceOf(site)) + site.file.slice(site.file.indexOf('/') + 1);
  return site.edits.map(([find, replace]) => ({ kind: 'text', path, find, replace }));
}

function defectAt(app: App, site: CodeSite): Defect {
  const service = serviceOf(site);
  const edits = editsOf(app, site);
  const codeBecomes = (tree: Tree, wanted: Tree): Edit[] => {
    const [now, then] = [codeOf(app, tree, service), codeOf(app, wanted, service)];
    const paths = unique([...Object.keys(now), ...Object.keys(then)]);
    return paths.filter((path) => now[path] !== then[path]).map((path) => editBetween(path, now[path], then[path]));
  };
  const inKnownGoodFunctions = (tree: Tree): Edit[] | undefined => {
    const restored = withKnownGoodFunctions(app, tree, edits);
    return applies(restored, edits) ? codeBecomes(tree, applyEdits(restored, edits).tree) : undefined;
  };
  return {
    service,
    ways: [
      (tree) => (applies(tree, edits) ? edits : undefined),
      inKnownGoodFunctions,
      (tree) => codeBecomes(tree, applyEdits(app.files, edits).tree),
    ],
    restore: (tree) => codeBecomes(tree, app.files),
  };
}

/** The tree with the known-good version of each function in which the edits are anchored. */
function withKnownGoodFunctions(app: App, tree: Tree, edits: readonly (Edit & { kind: 'text' })[]): Tree {
  const files = { ...tree };
  for (const { path, find } of edits) {
    const [knownGood = '', current = ''] = [app.files[path], files[path]];
    const good = declarationAround(knownGood, find);
    const now = declarationsIn(current).find(({ name }) => name === good?.name);
    if (good && now)
      files[path] = current.slice(0, now.start) + knownGood.slice(good.start, good.end) + current.slice(now.end);
  }
  return files;
}
