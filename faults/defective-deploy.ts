import { drawAuthor } from '../changes/authorship.ts';
import type { Item } from '../changes/draft.ts';
import { applies, type Edit, type Tree } from '../changes/edits.ts';
import { settingItem } from '../changes/harmless-settings.ts';
import { type Commit, revertOf } from '../changes/history.ts';
import { isCode } from '../changes/layout.ts';
import type { LandResult } from '../changes/pipeline.ts';
import { combined } from '../changes/reservations.ts';
import { type StreamContext, shipOneOf, withdraw } from '../changes/stream.ts';
import { changesIn, restoringCommit } from '../changes/withdrawal.ts';
import { must } from '../common/errors.ts';
import { keyOf, Random } from '../common/random.ts';
import type { Zone } from '../venues/application.ts';
import type { Injection, InjectionContext, Site } from './fault.ts';
import { CERTIFICATE, Rotation } from './rotation.ts';

/** One defect in this many has a needed change in its deploy. */
const NEEDED_CHANGE_EVERY = 8;

/** A defect in a service's code or config, as edits to the repository's current tree. */
export interface Defect {
  service: string;
  /** The commits that can hold the defect. The first that gets through the pipeline is shipped. */
  commits: readonly Item[];
  /** Edits that return the defect's code or setting to its known-good version, whatever has changed since. */
  restore(tree: Tree): Edit[];
  /** The setting that it changes, if it is a defect in config. */
  setting?: string;
  /** Set if it is in one zone only. */
  zone?: Zone | undefined;
}

/** The `inject` and `withdraw` of a fault that arrives in a deploy. `defectIn()` with no zone affects both zones. */
export function shippedByDeploy(
  id: string,
  defectIn: (zone?: Zone) => Defect,
): Pick<Site, 'inject' | 'withdraw' | 'shipsWithNeededChange'> {
  const withNeededChange =
    new Random(keyOf(0, id)).chance(1 / NEEDED_CHANGE_EVERY) && defectIn().setting !== CERTIFICATE;
  return {
    shipsWithNeededChange: withNeededChange,
    async inject(context) {
      const defect = defectIn(context.zone);
      const rotation = withNeededChange ? new Rotation(context, defect.service) : undefined;
      return { ...(await deployDefect(context, defect, rotation)), zone: defect.zone };
    },
    withdraw: (context, change, passing) => withdrawDefect(context, defectIn(), change, passing),
  };
}

export async function withdrawDefect(
  context: Omit<InjectionContext, 'zone'>,
  defect: Defect,
  change: string,
  passing: boolean,
): Promise<void> {
  const { history } = context.pipeline;
  const commit = must(history.commit(change), `commit ${change}`);
  if (!history.isReverted(commit)) await cleanUp(context, defect, commit, passing);
}

/** Ships a defect as one commit among harmless ones, and keeps later commits away from it until it is cleaned up. */
export async function deployDefect(context: InjectionContext, defect: Defect, rotation?: Rotation): Promise<Injection> {
  const { app, pipeline } = context;
  const { service } = defect;
  const companions = rotation ? [settingItem(app, service, CERTIFICATE, rotation.next)] : [];
  const { commit, item, rolledOut } = await shipOneOf(context, service, defect.commits, companions);
  rotation?.revokeOldAfter(rolledOut);
  const own = { reverts: [commit.inverse], changes: item.change ? [item.change] : [] };
  const held = combined([own, ...[item, ...companions].map(({ spared }) => spared)]);
  const release = pipeline.reservations.add(service, held);
  return {
    cause: { change: commit.id },
    fix: { tool: 'revert_change', arguments: { change: commit.id } },
    held,
    async cleanUp(passing) {
      await rotation?.lift();
      await cleanUp(context, defect, commit, passing);
      release();
    },
  };
}

async function cleanUp(context: StreamContext, defect: Defect, commit: Commit, passing: boolean): Promise<void> {
  const { pipeline, random } = context;
  const { history } = pipeline;
  const { service } = defect;
  const inCode = defect.setting === undefined;
  const agentEditedIt = history
    .commitsAfter(commit)
    .filter((later) => !later.trusted && later.service === service && later.reverts === undefined)
    .some(({ paths }) => paths.some((path) => isCode(path) === inCode));
  const reverted = history.isReverted(commit);
  // If the setting still has its wrong value, the agent's edit was to another one, and a revert keeps that edit.
  const safeToRevert = !reverted && (inCode ? !agentEditedIt : applies(history.head, commit.inverse));
  if (passing && !safeToRevert) return;
  if (!agentEditedIt && reverted) return;

  const author = drawAuthor(random);
  let landing = safeToRevert ? await revert(context, commit, author) : undefined;
  if (!landing || 'failure' in landing) {
    if (defect.restore(history.head).length === 0) return;
    landing = await pipeline.land(service, () => [
      { ...restoringCommit(service, author, defect.restore(history.head)), reverts: commit.id },
    ]);
  }
  if ('failure' in landing) throw new Error(`the clean-up of ${service} failed its gates: ${landing.failure.output}`);
  await landing.rolledOut;
}

/** Reverts a commit. If it brought a change of the library, whatever has been built on the change goes too. */
function revert(context: StreamContext, commit: Commit, author: string): Promise<LandResult> {
  const { app, pipeline } = context;
  const { service, paths } = commit;
  const brought = changesIn(app, pipeline.history.head, service).filter(({ testPath }) => paths.includes(testPath));
  return brought.length > 0
    ? withdraw(context, service, brought, author)
    : pipeline.land(service, () => [revertOf(commit, author)]);
}
