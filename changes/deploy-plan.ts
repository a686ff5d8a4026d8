import type { App } from '../apps/app.ts';
import type { Random } from '../common/random.ts';
import { commitsInDeploy, developerCommit, drawAuthor, tidyingsInCommit } from './authorship.ts';
import { chanceOfCode } from './commit-mix.ts';
import { editsAny } from './declarations.ts';
import { type DraftCommit, draftOf, type Item, mayNeedRoom } from './draft.ts';
import { applies, applyEdits, type Edit, type Tree } from './edits.ts';
import { harmlessSetting } from './harmless-settings.ts';
import { type History, type Proposal, revertOf } from './history.ts';
import { codeOf, filesOf, isCode } from './layout.ts';
import { type Change, changesOf, isSame, requirementsOf } from './library.ts';
import { combined, keepsOut, type Reserved } from './reservations.ts';
import { tidyingsIn } from './tidying.ts';
import { changesIn, commitsOf, restoringCommit, restoringEdits, withDependents } from './withdrawal.ts';

/**
 * How a deploy makes room for its changes. A `usual` one reverts what is in their way, and an `additive` one takes only
 * changes that need no room. The others ship no code but what is wanted: a `plain` one first reverts every change, a
 * `restored` one restores the known-good code, and a `minimal` one reverts only what is in the way.
 */
export type Approach = 'usual' | 'additive' | 'plain' | 'restored' | 'minimal';

export interface DeployRequest {
  app: App;
  history: History;
  random: Random;
  service: string;
  /** The commits that the deploy must hold. Harmless ones fill it up. */
  wanted: readonly Item[];
  reserved: Reserved;
  approach: Approach;
  /** The share of commits that should change code. */
  codeShare: number;
}

export interface DeployPlan {
  proposals: Proposal[];
  /** The index of each wanted commit among the proposals. */
  places: number[];
}

interface Draft {
  /** The commits that make room. They come first. */
  clearing: Proposal[];
  start: Tree;
  commits: DraftCommit[];
}

/** Plans a deploy on the present head. Guilty and harmless deploys both come from here, so that they look alike. */
export function planDeploy(request: DeployRequest): DeployPlan | undefined {
  return new Planner(request).plan();
}

class Planner {
  readonly #request: DeployRequest;
  readonly #reserved: Required<Reserved>;
  /** The service's files. */
  readonly #head: Tree;
  /** The deploy's commits in order. A slot is empty until a harmless commit is found for it. */
  #slots: (Item | undefined)[];

  constructor(request: DeployRequest) {
    const { app, history, random, service, wanted, reserved } = request;
    const length = commitsInDeploy(random, wanted.length > 0 ? 'withWanted' : 'harmless');
    this.#request = request;
    this.#head = filesOf(app, history.head, service);
    this.#reserved = combined([reserved, ...wanted.map(({ spared }) => spared)]);
    this.#slots = random.shuffled(Array.from({ length }, (_, index) => wanted[index]));
  }

  plan(): DeployPlan | undefined {
    const { app, random, service, wanted } = this.#request;
    const places = wanted.map((item) => this.#slots.indexOf(item));
    let draft = this.#withRoom(this.#slots);
    if (!draft) return undefined;
    const spared = this.#stillApplying(draft);
    for (const index of this.#slots.keys()) if (!this.#slots[index]) draft = this.#fill(index, draft, spared);
    if (this.#shipsOtherCode) for (const index of this.#slots.keys()) draft = this.#tidy(index, draft, spared);
    const { clearing, commits } = draft;
    return {
      proposals: [...clearing, ...commits.map((commit) => developerCommit(app, random, service, commit))],
      places: places.map((place) => clearing.length + commits.findIndex(({ item }) => item === this.#slots[place])),
    };
  }

  /** The agent or the wanted commits may have overruled a reserved revert. The harmless ones must spare the rest. */
  #stillApplying(draft: Draft): (other: Draft) => boolean {
    const reverts = this.#reserved.reverts.filter((edits) => applies(endOf(draft), edits));
    return (other) => reverts.every((edits) => applies(endOf(other), edits));
  }

  #fill(index: number, draft: Draft, spared: (draft: Draft) => boolean): Draft {
    const { app, history, random, service, codeShare } = this.#request;
    const inCode =
      random.chance(chanceOfCode(history, codeShare)) && this.#shipsOtherCode && changesOf(app, service).length > 0;
    // Where no change fits, a setting in its place would make settings far commoner among harmless commits than guilty ones.
    const needsSetting = !inCode || (index === this.#slots.length - 1 && filled(this.#slots).length < 2);
    const changes = inCode ? this.#openChanges().map((change) => ({ change })) : [];
    for (const item of [...changes, ...(needsSetting ? this.#setting(draft) : [])]) {
      const slots = this.#slots.with(index, item);
      const next = this.#withRoom(slots);
      if (!next || !spared(next)) continue;
      this.#slots = slots;
      return next;
    }
    return draft;
  }

  /** The changes that a harmless commit may ship, in random order. As with a twin, one that is in is reverted first. */
  #openChanges(): Change[] {
    const { app, random, service } = this.#request;
    const taken = [...this.#reserved.changes, ...this.#slots.flatMap((item) => item?.change ?? [])];
    const inTheWay = (one: Change, other: Change): boolean =>
      [one, ...requirementsOf(one)].some((each) => isSame(each, other));
    return random
      .shuffled(changesOf(app, service))
      .filter((change) => !taken.some((other) => inTheWay(change, other) || inTheWay(other, change)))
      .filter((change) => ![change, ...requirementsOf(change)].some((each) => keepsOut(this.#reserved, each)));
  }

  #setting({ start }: Draft): Item[] {
    const { app, history, random, service } = this.#request;
    const taken = combined([this.#reserved, ...this.#slots.map((item) => item?.spared)]).settings;
    // A flag of code that the agent has patched may be all that keeps a bug asleep.
    const switchable = history.isTrusted(codeOf(app, start, service)) ? changesIn(app, start, service) : [];
    const flags = switchable
      .filter((change) => !this.#isReserved(change) && !keepsOut(this.#reserved, change))
      .flatMap((change) => change.flags);
    const item = harmlessSetting({ app, random, service, tree: start, flags, taken });
    return item ? [item] : [];
  }

  #tidy(index: number, start: Draft, spared: (draft: Draft) => boolean): Draft {
    const { app, random, service } = this.#request;
    const change = this.#slots[index]?.change;
    const commitIn = ({ commits }: Draft): DraftCommit | undefined =>
      commits.find(({ item }) => item === this.#slots[index]);
    const tree = commitIn(start)?.after;
    if (!change || !tree) return start;
    const dependents = changesOf(app, service).filter(({ requires }) => requires && isSame(requires, change));
    const earlier = this.#revertibleCode(start);
    let draft = start;
    // The edits that ride on a change count as one of its stray hunks.
    let left = tidyingsInCommit(random) - Number(this.#slots[index]?.edits !== undefined);
    for (const tidying of random.shuffled(tidyingsIn(app, tree, service))) {
      const commit = commitIn(draft);
      if (left <= 0 || !commit) break;
      if (!applies(commit.after, [tidying])) continue;
      const after = applyEdits(commit.after, [tidying]).tree;
      if (editsAny({ before: commit.after, after }, this.#reserved.functions)) continue;
      if (earlier.some((inverse) => !applies(after, inverse))) continue;
      if (dependents.some(({ edits }) => !applies(after, edits))) continue;
      const slots = this.#slots.with(index, { ...commit.item, tidyings: [...(commit.item.tidyings ?? []), tidying] });
      const commits = draftOf(draft.start, filled(slots));
      if (!commits || !spared({ ...draft, commits })) continue;
      this.#slots = slots;
      draft = { ...draft, commits };
      left--;
    }
    return draft;
  }

  /** For each change that stays in, the edits that revert its code. */
  #revertibleCode({ start }: Draft): Edit[][] {
    const { app, history, service } = this.#request;
    return commitsOf(app, history, changesIn(app, start, service))
      .map(({ inverse }) => inverse.filter(({ path }) => isCode(path)))
      .filter((inverse) => applies(start, inverse));
  }

  /** The draft of these commits, after as few reverts as let them in. */
  #withRoom(slots: readonly (Item | undefined)[]): Draft | undefined {
    const head = this.#head;
    for (const clearing of this.#clearings(filled(slots))) {
      const edits = clearing.flatMap((proposal) => proposal.edits);
      if (!applies(head, edits)) continue;
      const start = applyEdits(head, edits).tree;
      const commits = draftOf(start, filled(slots));
      if (commits) return { clearing, start, commits };
    }
    return undefined;
  }

  /** Ways to make room for these commits, least first. None takes out a reserved change. */
  *#clearings(items: readonly Item[]): Generator<Proposal[]> {
    const { app, history, random, service, approach, reserved, wanted } = this.#request;
    const shipped = items.flatMap(({ change }) => change ?? []);
    if (!items.some(mayNeedRoom)) return yield [];
    const present = changesIn(app, history.head, service);
    if (approach === 'additive') return yield* present.some((change) => shipped.includes(change)) ? [] : [[]];
    const isKept = (change: Change): boolean => reserved.changes?.some((each) => isSame(each, change)) ?? false;
    const author = drawAuthor(random);
    if (approach === 'restored') {
      const edits = restoringEdits(app, history.head, service);
      if (edits.length > 0 && !present.some(isKept)) yield [restoringCommit(service, author, edits)];
      return;
    }
    const spared = combined(wanted.map((item) => item.spared));
    const required = shipped.flatMap(requirementsOf);
    const hiding = present.filter(
      (change) => !isKept(change) && !required.includes(change) && keepsOut(spared, change),
    );
    const others = present.filter((change) => !withDependents(app, history.head, service, [change]).some(isKept));
    for (const more of approach === 'plain' ? [others] : [[], ...others.map((change) => [change]), others]) {
      const leaving = withDependents(app, history.head, service, [...shipped, ...hiding, ...more]);
      if (!leaving.some(isKept)) yield commitsOf(app, history, leaving).map((commit) => revertOf(commit, author));
    }
  }

  get #shipsOtherCode(): boolean {
    return ['usual', 'additive'].includes(this.#request.approach);
  }

  #isReserved(change: Change): boolean {
    return this.#reserved.changes.some((each) => [each, ...requirementsOf(each)].some((one) => isSame(one, change)));
  }
}

function filled(slots: readonly (Item | undefined)[]): Item[] {
  return slots.filter((item) => item !== undefined);
}

function endOf({ start, commits }: Draft): Tree {
  return commits.at(-1)?.after ?? start;
}
