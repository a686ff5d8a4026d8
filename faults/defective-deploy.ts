import { authored, commitsInDeploy, someAuthor } from '../changes/authorship.ts';
import { applies, applyEdits, type Edit, type Tree } from '../changes/edits.ts';
import { harmlessCommit } from '../changes/harmless.ts';
import { type Commit, type Proposal, revertOf } from '../changes/history.ts';
import type { Landing } from '../changes/pipeline.ts';
import { must } from '../common/errors.ts';
import { keyOf, Random } from '../common/random.ts';
import type { Zone } from '../venues/application.ts';
import type { Injection, Scene, Site } from './fault.ts';
import { CERTIFICATE, Rotation } from './rotation.ts';

/** One defect in this many has a needed change in its deploy. */
const NEEDED_CHANGE_EVERY = 8;

/** A defect in a service's code or config, as edits to whatever the tree has become. */
export interface Defect {
  service: string;
  /** Ways to put it in, from the least to the most sweeping. One that does not fit the tree gives no edits. */
  ways: readonly ((tree: Tree) => Edit[] | undefined)[];
  /** Makes what it touched known-good again, whatever has been done to it. */
  restore(tree: Tree): Edit[];
  /** The setting that it changes, if it is a defect in config. */
  setting?: string;
  /** False for code from a fault pack, which must run in the sandbox. */
  trusted?: boolean;
}

/** How the defect of the fault with this id comes and goes. With no zone, it is in both. */
export function shipped(
  id: string,
  defectIn: (zone?: Zone) => Defect,
): Pick<Site, 'inject' | 'withdraw' | 'ridesWithNeededChange'> {
  const rides = new Random(keyOf(0, id)).chance(1 / NEEDED_CHANGE_EVERY) && defectIn().setting !== CERTIFICATE;
  return {
    ridesWithNeededChange: rides,
    inject(scene) {
      const defect = defectIn(scene.zone);
      return deployDefect(scene, defect, rides ? new Rotation(scene, defect.service) : undefined);
    },
    withdraw: (scene, change, passing) => withdrawDefect(scene, defectIn(), change, passing),
  };
}

export async function withdrawDefect(
  scene: Omit<Scene, 'zone'>,
  defect: Defect,
  change: string,
  passing: boolean,
): Promise<void> {
  const { history } = scene.pipeline;
  const commit = must(history.commit(change), `commit ${change}`);
  if (!history.isReverted(commit)) await cleanUp(scene, defect, commit, passing);
}

type Role = 'defect' | 'rotation' | 'harmless';

/** Ships a defect as one commit among harmless ones, at a random place in its deploy. */
export async function deployDefect(scene: Scene, defect: Defect, rotation?: Rotation): Promise<Injection> {
  const { pipeline, random } = scene;
  const special: Role[] = rotation ? ['defect', 'rotation'] : ['defect'];
  const roles = random.shuffled(
    Array.from({ length: commitsInDeploy(random, 'defective') }, (_, index) => special[index] ?? 'harmless'),
  );
  const settings = [defect.setting ?? [], rotation ? CERTIFICATE : []].flat();
  let refusal = 'its anchor is gone';
  for (const way of defect.ways) {
    if (!way(pipeline.history.head)) continue;
    const landing = await pipeline.land(defect.service, () =>
      proposalsOf(scene, { defect, way, rotation, roles, settings }),
    );
    if ('deploy' in landing) {
      const commit = must(landing.deploy.commits[roles.indexOf('defect')], 'defective commit');
      rotation?.revokeOldAfter(landing.rolledOut);
      return {
        cause: { change: commit.id },
        fix: { tool: 'revert_change', arguments: { change: commit.id } },
        held: { settings, edits: commit.inverse },
        async cleanUp(passing) {
          await rotation?.lift();
          await cleanUp(scene, defect, commit, passing);
        },
      };
    }
    refusal = `${landing.failure.gate}: ${landing.failure.output}`;
  }
  throw new Error(`the pipeline refused the defect (${refusal})`);
}

interface Plan {
  defect: Defect;
  way: Defect['ways'][number];
  rotation: Rotation | undefined;
  roles: readonly Role[];
  settings: readonly string[];
}

function proposalsOf({ app, random, pipeline }: Scene, { defect, way, rotation, roles, settings }: Plan): Proposal[] {
  const { service, trusted } = defect;
  let tree = pipeline.history.head;
  let undo: Edit[] | undefined;
  const touched = new Set<string>();
  const proposalFor = (role: Role): Proposal => {
    if (role === 'rotation') return authored(random, service, must(rotation, 'rotation').edits(tree));
    const edits = undo ?? must(way(tree), 'place for the defect');
    if (role === 'defect') return authored(random, service, edits, trusted);
    return harmlessCommit({ app, random, service, held: { settings, edits } }, tree, touched);
  };
  return roles.map((role) => {
    const proposal = proposalFor(role);
    const applied = applyEdits(tree, proposal.edits);
    tree = applied.tree;
    if (role === 'defect') undo = applied.inverse;
    return proposal;
  });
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
  const safeToRevert = stillThere && (!agentEditedIt || defect.setting !== undefined);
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
