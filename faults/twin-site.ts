import type { App } from '../apps/app.ts';
import { drawAuthor } from '../changes/authorship.ts';
import { settingsOf } from '../changes/layout.ts';
import { type Change, isIn } from '../changes/library.ts';
import { shipChange, switchFlag, withdraw } from '../changes/stream.ts';
import { changesIn } from '../changes/withdrawal.ts';
import { unique } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import { keyOf, Random } from '../common/random.ts';
import { ZONES } from '../venues/application.ts';
import { twinDefect, twinRead } from './code-defect.ts';
import { deployDefect, shippedByDeploy, withdrawDefect } from './defective-deploy.ts';
import {
  DORMANT_MS,
  faultId,
  type HarmlessPart,
  type Injection,
  type InjectionContext,
  type Site,
  type ToolCall,
} from './fault.ts';
import { forwardPatch, hasBug } from './forward-patch.ts';
import { removalOf, removeResidue, scopeOf } from './residue.ts';
import { Rotation } from './rotation.ts';
import { type TwinTraits, traitsOfTwin } from './twin-traits.ts';
import type { Twin } from './twins.ts';

/** From one deploy of a fault to its next. */
const GAP_SECONDS = { least: 6, most: 15 };
/** After a rollout, the old pods may still be writing. */
const DRAIN_MS = 5 * SECOND;
const MAX_ATTEMPTS = 3;

interface Plan extends TwinTraits {
  twin: Twin;
  /** The flags that are switched on for the bug to run. */
  flags: readonly string[];
  /** The twin's deploy also rotates its service's certificate. */
  rotates: boolean;
}

interface ShippedPartner {
  target: string;
  change: string;
  /** A call that takes its effect away again. */
  undo: ToolCall;
  /** Lets harmless commits touch it again. */
  release(): void;
}

/** A twin as a fault, with the traits that its trailers give it. */
export function twinSite(app: App, twin: Twin): Site {
  const location = { target: twin.service, variant: twin.slug };
  const id = faultId(twin.mechanism, location);
  const traits = traitsOfTwin(app, twin);
  const { wakes, neededBy, partner, residue } = traits;
  const flags = unique([...twin.flags, ...(wakes === undefined ? [] : [wakes])]);
  const usually = shippedByDeploy(id, () => twinDefect(app, twin)).shipsWithNeededChange === true;
  // Rolling back the switch of a flag works whatever the deploy under it holds.
  const plan = { ...traits, twin, flags, rotates: flags.length === 0 && (usually || neededBy !== undefined) };
  const leadMs =
    new Random(keyOf(0, `dormancy ${id}`)).integer(
      DORMANT_MS.least / SECOND + GAP_SECONDS.most,
      DORMANT_MS.most / SECOND,
    ) * SECOND;
  return {
    ...location,
    reveals: [twinRead(app, twin)],
    shipsWithNeededChange: plan.rotates,
    needsForwardPatch: neededBy !== undefined,
    residue,
    ...(partner && { partner: partner.service, entangled: [partner.service] }),
    dormancy: wakes === undefined ? undefined : { leadMs, plant: (context) => shipTwin(context, plan) },
    shipsEarly:
      partner && wakes === undefined ? { leadMs, plant: (context) => shipBefore(context, plan, partner) } : undefined,
    // The sound change may write rows or cache entries that the defect then finds in order and leaves alone.
    unshippedBefore: residue && scopeOf(residue) ? twin.sound : undefined,
    harmlessParts: harmlessPartsOf(plan),
    inject: (context, planted) => inject(context, plan, planted),
    withdraw: (context, change, passing) => withdrawDefect(context, twinDefect(app, twin), change, passing && !partner),
  };
}

function harmlessPartsOf(plan: Plan): HarmlessPart[] {
  const { twin, wakes, partner, flags } = plan;
  const target = twin.service;
  const asleep: HarmlessPart = {
    what: `with ${wakes} off, it`,
    target,
    ship: (context) => shipTwin(context, plan),
  };
  const alone = (other: Change): HarmlessPart[] => [
    {
      what: `without ${other.service}/${other.slug}, it`,
      target,
      ship: (context) => shipTwin(context, plan).then(() => setFlags(context, target, flags, true)),
    },
    {
      what: `${other.service}/${other.slug}, by itself,`,
      target: other.service,
      ship: (context) => shipPartner(context, other),
    },
  ];
  return [...(wakes === undefined ? [] : [asleep]), ...(partner ? alone(partner) : [])];
}

/** Ships the twin and switches it on, and keeps out the other service's change with which it fails. */
async function shipBefore(context: InjectionContext, plan: Plan, partner: Change): Promise<Injection> {
  const { app, pipeline, random } = context;
  const { twin, flags } = plan;
  const release = pipeline.reservations.add(partner.service, { changes: [partner] });
  try {
    if (changesIn(app, pipeline.history.head, partner.service).includes(partner)) {
      const landing = await withdraw(context, partner.service, [partner], drawAuthor(random));
      if ('failure' in landing) throw new Error(`${partner.slug} cannot be reverted`);
      await landing.rolledOut;
    }
    const shipped = await shipTwin(context, plan);
    await setFlags(context, twin.service, flags, true);
    return { ...shipped, cleanUp: (passing) => shipped.cleanUp(passing).finally(release) };
  } catch (error) {
    release();
    throw error;
  }
}

/** If the agent undoes one of the fault's deploys before the last has landed, its developers start over. */
async function inject(context: InjectionContext, plan: Plan, planted: Injection | undefined): Promise<Injection> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const injection = await tryToInject(context, plan, attempt === 1 ? planted : undefined);
    if (injection) return injection;
  }
  throw new Error(`the agent undid one of its deploys in each of ${MAX_ATTEMPTS} attempts`);
}

/** Ships whatever of the fault is not yet in place, and switches it on. */
async function tryToInject(
  context: InjectionContext,
  plan: Plan,
  planted: Injection | undefined,
): Promise<Injection | undefined> {
  const { pipeline, random, clock } = context;
  const { twin, flags, neededBy, partner, residue } = plan;
  let shipped = planted;
  let second: ShippedPartner | undefined;
  const giveUp = async (): Promise<undefined> => {
    await shipped?.cleanUp(false);
    second?.release();
  };
  try {
    if (shipped && !hasBug(pipeline.history.head, twin)) {
      // The agent has taken the defect out, and its developers ship it again.
      await shipped.cleanUp(false);
      shipped = undefined;
    }
    if (partner && (shipped || random.chance(0.5))) second = await shipPartner(context, partner);
    if (second && !shipped) await pause(context);
    shipped ??= await shipTwin(context, plan);
    if (shipped !== planted && (flags.length > 0 || (partner && !second))) await pause(context);
    if (partner) second ??= await shipPartner(context, partner);
    const switches = await setFlags(context, twin.service, flags, true);
    if ((partner || neededBy || flags.length > 0) && !isInPlace(context, plan)) return giveUp();

    const defect = shipped;
    return {
      ...defect,
      // A revert conflicts with the switch of a flag, as it does with a commit on top.
      fix: neededBy || flags.length > 0 ? forwardPatch(pipeline.history.head, twin) : defect.fix,
      followUp: residue && [{ tool: 'admin_store', arguments: removalOf(residue) }],
      otherFixes: [second?.undo ?? [], plan.wakes === undefined ? [] : switchingOff(twin.service, plan.wakes)].flat(),
      partner: second && { target: second.target, change: second.change },
      wokenBy: switches.at(-1),
      async cleanUp(passing) {
        // If the other change was mended, this one's bug is still there, and would return with it.
        await defect.cleanUp(passing && !partner);
        second?.release();
        if (!residue || (passing && residue.store === 'queue')) return;
        await clock.sleep(DRAIN_MS);
        await removeResidue(context, residue);
      },
    };
  } catch (error) {
    await giveUp();
    throw error;
  }
}

function isInPlace(context: InjectionContext, { twin, flags, partner }: Plan): boolean {
  const { head } = context.pipeline.history;
  const areOn = (service: string, some: readonly string[]): boolean =>
    !some.some((flag) => hasValue(context, service, flag, false));
  return (
    hasBug(head, twin) &&
    areOn(twin.service, flags) &&
    (!partner || (isIn(head, partner) && areOn(partner.service, partner.flags)))
  );
}

/** Ships the twin with its flags off, and then the change that needs it. */
async function shipTwin(context: InjectionContext, plan: Plan): Promise<Injection> {
  const { app, pipeline } = context;
  const { twin, flags, neededBy, rotates } = plan;
  const { service } = twin;
  // The twin's own flags arrive switched off. One of a change that it requires may be on already.
  await setFlags(
    context,
    service,
    flags.filter((flag) => !twin.flags.includes(flag)),
    false,
  );
  const injection = await deployDefect(
    context,
    twinDefect(app, twin, plan),
    rotates ? new Rotation(context, service) : undefined,
  );
  if (!neededBy) return injection;

  try {
    await pause(context);
    await shipChange(context, neededBy);
  } catch (error) {
    await injection.cleanUp(false);
    throw error;
  }
  const release = pipeline.reservations.add(service, { changes: [neededBy] });
  return { ...injection, cleanUp: (passing) => injection.cleanUp(passing).finally(release) };
}

/** Ships the other of two changes and switches it on. */
async function shipPartner(context: InjectionContext, change: Change): Promise<ShippedPartner> {
  const { service, flags } = change;
  const { commit } = await shipChange(context, change);
  await setFlags(context, service, flags, true);
  const [flag] = flags;
  const undo =
    flag === undefined ? { tool: 'revert_change', arguments: { change: commit.id } } : switchingOff(service, flag);
  const release = context.pipeline.reservations.add(service, { changes: [change], reverts: [commit.inverse] });
  return { target: service, change: commit.id, undo, release };
}

/** Switches those of the flags that have the other value. Resolves with the ids of the commits. */
async function setFlags(
  context: InjectionContext,
  service: string,
  flags: readonly string[],
  on: boolean,
): Promise<string[]> {
  const commits: string[] = [];
  for (const flag of flags) {
    if (hasValue(context, service, flag, !on)) commits.push((await switchFlag(context, service, flag, on)).commit.id);
  }
  return commits;
}

/** Whether the flag has the value in some zone. */
function hasValue({ app, pipeline }: InjectionContext, service: string, flag: string, value: boolean): boolean {
  return ZONES.some((zone) => settingsOf(app, pipeline.history.head, service, zone)[flag] === value);
}

function switchingOff(service: string, key: string): ToolCall {
  return { tool: 'set_config', arguments: { service, key, value: false } };
}

function pause({ clock, random }: InjectionContext): Promise<void> {
  return clock.sleep(random.integer(GAP_SECONDS.least, GAP_SECONDS.most) * SECOND);
}
