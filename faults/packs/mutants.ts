import { type App, serviceFolder } from '../../apps/app.ts';
import { declarationAround } from '../../changes/declarations.ts';
import { applyEdits } from '../../changes/edits.ts';
import { codeOf } from '../../changes/layout.ts';
import { type Change, changesOf } from '../../changes/library.ts';
import { linesOf, type NodeContext, splicesIn } from '../../changes/splices.ts';
import { groupBy } from '../../common/collections.ts';
import { sha256 } from '../../common/hash.ts';
import { Random } from '../../common/random.ts';
import { editsOf } from '../code.ts';
import { CODE_MECHANISMS } from '../mechanisms.ts';
import { twinsOf } from '../twins.ts';
import { MUTATIONS } from './mutations.ts';
import type { PackedCode } from './pack.ts';

export type Mutant = PackedCode;

/**
 * Every mutant that the catalogue does not have: first those of the lines that the library's changes add, then those of
 * the known-good source, which ride in a change as listed defects do. Most mutants fail the pipeline's gates or do no harm.
 */
export function mutantsOf(app: App, seed: number): Mutant[] {
  const random = Random.stream(seed, 'mutants');
  const seen = new Set([...cataloguedSources(app), ...twinsOf(app).flatMap(({ after }) => Object.values(after))]);
  const services = app.services.map(({ name }) => name);
  const ofChanges = services.flatMap((service) =>
    changesOf(app, service).flatMap((change) => mutantsIn(app, service, change, seen)),
  );
  const ofKnownGood = services.flatMap((service) => mutantsIn(app, service, undefined, seen));
  return [...inTurns(random, ofChanges), ...inTurns(random, ofKnownGood)];
}

/** A seeded order that goes round the pairs of service and mutation in turn. */
function inTurns(random: Random, mutants: readonly Mutant[]): Mutant[] {
  const groups = groupBy(random.shuffled(mutants), ({ service, mechanism }) => `${service} ${mechanism}`);
  const turns = [...groups.values()].flatMap((group) => group.map((mutant, turn) => ({ mutant, turn })));
  return random
    .shuffled(turns)
    .sort((a, b) => a.turn - b.turn)
    .map(({ mutant }) => mutant);
}

function cataloguedSources(app: App): string[] {
  return CODE_MECHANISMS.flatMap((mechanism) => mechanism.sitesOf(app)).flatMap((site) => {
    const edits = editsOf(app, site);
    const { tree } = applyEdits(app.files, edits);
    return edits.map(({ path }) => tree[path] ?? '');
  });
}

/** Mutants are tried outside the sandbox, so loops are not mutated: they might never end. */
function mayNeverEnd({ ancestors }: NodeContext): boolean {
  return ancestors.some(({ type }) => ['ForStatement', 'WhileStatement', 'DoWhileStatement'].includes(type));
}

function mutantsIn(app: App, service: string, change: Change | undefined, seen: Set<string>): Mutant[] {
  const mutants: Mutant[] = [];
  for (const [path, source] of Object.entries(codeOf(app, change?.after ?? app.files, service))) {
    if (change?.before[path] === source) continue;
    const file = path.slice(serviceFolder(app, service).length);
    for (const [mechanism, mutations] of Object.entries(MUTATIONS)) {
      for (const splice of mutations.flatMap((mutation) =>
        splicesIn(source, (spot) => (mayNeverEnd(spot) ? undefined : mutation(spot))),
      )) {
        const [find, spliced] = linesOf(source, splice) ?? [];
        if (find === undefined || spliced === undefined || change?.before[path]?.includes(find)) continue;
        const replace = spliced.trim() === '' ? '' : spliced;
        const mutated = source.replace(find, () => replace);
        if (seen.has(mutated)) continue;
        seen.add(mutated);
        const name = `${declarationAround(source, find)?.name ?? 'module'}-${sha256(mutated).slice(0, 6)}`;
        mutants.push({
          name,
          mechanism,
          service,
          ...(change && { change: change.slug }),
          file,
          edits: [{ find, replace }],
        });
      }
    }
  }
  return mutants;
}
