import type { App } from '../apps/app.ts';
import { must } from '../common/errors.ts';
import type { Random } from '../common/random.ts';
import { ZONES } from '../venues/application.ts';
import { drawAuthor } from './authorship.ts';
import { type Approach, planDeploy } from './deploy-plan.ts';
import { type Item, mayNeedRoom } from './draft.ts';
import { settingItem } from './harmless-settings.ts';
import { type Commit, type Deploy, revertOf } from './history.ts';
import { settingsOf } from './layout.ts';
import { type Change, isSame } from './library.ts';
import type { LandResult, Pipeline } from './pipeline.ts';
import { combined, type Reserved } from './reservations.ts';
import { changesIn, commitsOf, restoringCommit, restoringEdits, withDependents } from './withdrawal.ts';

/** The deploys of an application's developers. */

/** The chance that a deploy of reverts takes a change out. One whose flag is still off mostly stays, to be switched on. */
const WITHDRAWN_SHARE = { usually: 0.9, awaitingFlag: 0.3 };

const APPROACHES = ['usual', 'plain', 'restored'] as const;

export interface StreamContext {
  app: App;
  pipeline: Pick<Pipeline, 'history' | 'reservations' | 'codeShare' | 'land'>;
  random: Random;
}

export interface Landed {
  deploy: Deploy;
  rolledOut: Promise<boolean>;
}

export interface Shipped extends Landed {
  /** The commit that was asked for. */
  commit: Commit;
}

/**
 * Ships the first of `choices` that gets through the pipeline, with `companions`, at random places among harmless
 * commits. Throws if none does.
 */
export async function shipOneOf(
  context: StreamContext,
  service: string,
  choices: readonly Item[],
  companions: readonly Item[] = [],
): Promise<Shipped & { item: Item }> {
  let refusal = 'merge: it fits nowhere';
  const attempts = [
    ...choices.flatMap((item) =>
      (mayNeedRoom(item) ? APPROACHES : APPROACHES.slice(0, 2)).map((approach) => ({ item, approach })),
    ),
    // A reserved commit can keep earlier changes from being reverted, while a harmless one's test finds its defect.
    ...choices.map((item) => ({ item, approach: 'minimal' as const })),
  ];
  for (const { item, approach } of attempts) {
    const { landing, places } = await land(context, service, [item, ...companions], approach);
    if ('deploy' in landing)
      return { ...landing, item, commit: must(landing.deploy.commits[places[0] ?? -1], 'wanted commit') };
    if (places.length > 0) refusal = `${landing.failure.gate}: ${landing.failure.output}`;
  }
  throw new Error(`the pipeline refused the commit (${refusal})`);
}

/** Ships a change of the library. If it is in already, it is reverted first. */
export function shipChange(context: StreamContext, change: Change): Promise<Shipped> {
  return shipOneOf(context, change.service, [{ change }]);
}

export function switchFlag(context: StreamContext, service: string, flag: string, on: boolean): Promise<Shipped> {
  return shipOneOf(context, service, [settingItem(context.app, service, flag, on)]);
}

/** Ships harmless commits, which also leave alone what `held` gives. Resolves with undefined if the pipeline refuses them. */
export async function shipHarmless(
  context: StreamContext,
  service: string,
  { held, additive }: { held?: (() => Reserved) | undefined; additive?: boolean } = {},
): Promise<Landed | undefined> {
  for (const approach of [additive ? 'additive' : 'usual', 'plain'] as const) {
    const { landing } = await land(context, service, [], approach, held);
    if ('deploy' in landing) return landing;
  }
  return undefined;
}

/** Reverts most of a service's changes, so that a library of any size lasts for a run of any length. */
export async function recycleChanges(context: StreamContext, service: string): Promise<void> {
  const { app, pipeline, random } = context;
  const { head } = pipeline.history;
  const { changes: kept, reverts } = pipeline.reservations.in(service);
  const awaitsFlag = ({ flags }: Change): boolean =>
    flags.some((flag) => settingsOf(app, head, service, ZONES[0])[flag] === false);
  const leaving = changesIn(app, head, service)
    .filter((change) => random.chance(WITHDRAWN_SHARE[awaitsFlag(change) ? 'awaitingFlag' : 'usually']))
    .filter(
      (change) => !withDependents(app, head, service, [change]).some((each) => kept.some((one) => isSame(one, each))),
    );
  if (leaving.length === 0 || reverts.length > 0) return;
  const author = drawAuthor(random);
  if ('deploy' in (await withdraw(context, service, leaving, author)) || kept.length > 0) return;
  await pipeline.land(service, () => [
    restoringCommit(service, author, restoringEdits(app, pipeline.history.head, service)),
  ]);
}

/** Reverts changes in one deploy, with whatever builds on them and the switches of their flags. */
export function withdraw(
  { app, pipeline }: StreamContext,
  service: string,
  changes: readonly Change[],
  author: string,
): Promise<LandResult> {
  const { history } = pipeline;
  return pipeline.land(service, () =>
    commitsOf(app, history, withDependents(app, history.head, service, changes)).map((each) => revertOf(each, author)),
  );
}

async function land(
  { app, pipeline, random }: StreamContext,
  service: string,
  wanted: readonly Item[],
  approach: Approach,
  held?: () => Reserved,
): Promise<{ landing: LandResult; places: number[] }> {
  const { history, reservations, codeShare } = pipeline;
  let places: number[] = [];
  const landing = await pipeline.land(service, () => {
    const reserved = combined([reservations.in(service), held?.()]);
    const plan = planDeploy({ app, history, random, service, wanted, reserved, approach, codeShare });
    places = plan?.places ?? [];
    return plan?.proposals ?? [];
  });
  return { landing, places };
}
