import { authored, someAuthor } from '../changes/authorship.ts';
import { applies, applyEdits, type Edit, type Tree } from '../changes/edits.ts';
import { harmlessCommits } from '../changes/harmless.ts';
import { type Commit, type Proposal, revertOf } from '../changes/history.ts';
import type { Landing } from '../changes/pipeline.ts';
import { must } from '../common/errors.ts';
import type { Zone } from '../venues/application.ts';
import type { Injection, Scene, Site } from './fault.ts';

export const COMMITS_PER_DEPLOY = { least: 2, most: 5 };

/** A defect in a service's code or config, as edits to whatever the tree has become. */
export interface Defect {
  service: string;
  /** Ways to put it in, from the least to the most sweeping. One that does not fit the tree gives no edits. */
  ways: readonly ((tree: Tree) => Edit[] | undefined)[];
  /** Makes what it touched known-good again, whatever has been done to it. */
  restore(tree: Tree): Edit[];
  heldSettings?: readonly string[];
}

/** How a defect comes and goes. With no zone, it is in both. */
export function shipped(defectIn: (zone?: Zone) => Defect): Pick<Site, 'inject' | 'withdraw'> {
  return {
    inject: (scene) => deployDefect(scene, defectIn(scene.zone)),
    async withdraw(scene, change, passing) {
      const { history } = scene.pipeline;
      const commit = must(history.commit(change), `commit ${change}`);
      if (!history.isReverted(commit)) await cleanUp(scene, defectIn(), commit, passing);
    },
  };
}

/** Ships a defect as one commit among harmless ones, at a random place in its deploy. */
async function deployDefect(scene: Scene, defect: Defect): Promise<Injection> {
  const { pipeline, random } = scene;
  const count = random.integer(COMMITS_PER_DEPLOY.least, COMMITS_PER_DEPLOY.most);
  const position = random.integer(0, count - 1);
  let refusal = 'its anchor is gone';
  for (const way of defect.ways) {
    if (!way(pipeline.history.head)) continue;
    const landing = await pipeline.land(defect.service, () => proposalsWith(scene, defect, way, position, count));
    if ('deploy' in landing) {
      const commit = must(landing.deploy.commits[position], 'defective commit');
      return {
        cause: { change: commit.id },
        fix: { tool: 'revert_change', arguments: { change: commit.id } },
        heldSettings: defect.heldSettings,
        cleanUp: (passing) => cleanUp(scene, defect, commit, passing),
      };
    }
    refusal = `${landing.failure.gate}: ${landing.failure.output}`;
  }
  throw new Error(`the pipeline refused the defect (${refusal})`);
}

function proposalsWith(
  scene: Scene,
  defect: Defect,
  way: Defect['ways'][number],
  position: number,
  count: number,
): Proposal[] {
  const { app, random, pipeline } = scene;
  const { service, heldSettings = [] } = defect;
  const proposals: Proposal[] = [];
  let tree = pipeline.history.head;
  const add = (more: readonly Proposal[]): void => {
    proposals.push(...more);
    tree = applyEdits(
      tree,
      more.flatMap(({ edits }) => edits),
    ).tree;
  };
  const harmless = { app, random, service, heldSettings };
  add(harmlessCommits(harmless, tree, position));
  add([authored(random, service, tree, must(way(tree), 'place for the defect'))]);
  add(harmlessCommits(harmless, tree, count - position - 1));
  return proposals;
}

async function cleanUp(
  { pipeline, random }: Omit<Scene, 'zone'>,
  defect: Defect,
  commit: Commit,
  passing: boolean,
): Promise<void> {
  const { history } = pipeline;
  const { service } = defect;
  const since = history.deploys.flatMap(({ commits }) => commits);
  const agentEditedIt = since
    .slice(since.indexOf(commit) + 1)
    .some((later) => !later.trusted && later.service === service && sameKind(later, commit));
  const stillThere = !history.isReverted(commit) && applies(history.head, commit.inverse);
  // A setting that is still as the defect left it was not what the agent repaired.
  const safeToRevert = stillThere && (!agentEditedIt || defect.heldSettings !== undefined);
  if (passing && !safeToRevert) return;
  if (!agentEditedIt && history.isReverted(commit)) return;

  const author = someAuthor(random);
  let landing: Landing | undefined;
  if (safeToRevert) landing = await pipeline.land(service, () => [revertOf(commit, author)]);
  if (!landing || 'failure' in landing) {
    const message = `${service}: restore the last good version`;
    landing = await pipeline.land(service, () => [
      { author, message, edits: defect.restore(history.head), trusted: true, reverts: commit.id },
    ]);
  }
  if ('failure' in landing) throw new Error(`the clean-up of ${service} failed its gates: ${landing.failure.output}`);
  await landing.rolledOut;
}

/** Both changed code, or both changed config. */
function sameKind(a: Commit, b: Commit): boolean {
  const isCode = (path: string): boolean => path.endsWith('.js');
  return a.paths.some((path) => b.paths.some((other) => isCode(path) === isCode(other)));
}
