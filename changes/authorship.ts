import type { Random } from '../common/random.ts';
import { ZONES } from '../venues/application.ts';
import { declarationAround } from './declarations.ts';
import type { Edit, Tree } from './edits.ts';
import type { Proposal } from './history.ts';

const AUTHORS = ['feature-team', 'growth-team', 'maintenance-team', 'performance-team', 'platform-team'];
const CODE_VERBS = ['simplify', 'tidy', 'refactor', 'rework', 'clean up', 'streamline', 'revisit', 'touch up'];
const CONFIG_VERBS = ['tune', 'adjust', 'update', 'change', 'revise'];

export function someAuthor(random: Random): string {
  return random.pick(AUTHORS);
}

/**
 * Makes a commit of the application's developers. Its author is drawn and its message comes from where its last edit
 * is, never from what the edit does, so neither tells a defect from a harmless change.
 */
export function authored(random: Random, service: string, tree: Tree, edits: readonly Edit[]): Proposal {
  return { author: someAuthor(random), message: `${service}: ${subjectOf(random, tree, edits)}`, edits, trusted: true };
}

function subjectOf(random: Random, tree: Tree, edits: readonly Edit[]): string {
  const [first] = edits;
  if (first?.kind === 'setting') {
    const zone = ZONES.find((each) => first.path.includes(each));
    return `${random.pick(CONFIG_VERBS)} ${first.key}${zone ? ` in ${zone}` : ''}`;
  }
  const last = edits.at(-1);
  const name = last?.kind === 'text' ? declarationAround(tree[last.path] ?? '', last.find)?.name : undefined;
  return `${random.pick(CODE_VERBS)} ${name ?? 'handlers'}`;
}
