import { NEVER } from 'rxjs';
import type { Commit, History } from '../../changes/history.ts';
import { Pipeline } from '../../changes/pipeline.ts';
import { sleepUntil } from '../../common/clock.ts';
import { groupBy } from '../../common/collections.ts';
import { must } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import { DEFAULT_CONFIG } from '../../config/run-config.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import { playDeploy } from '../../orchestrator/engine/background.ts';
import { EventClock } from '../../orchestrator/engine/event-clock.ts';
import { Noise } from '../../orchestrator/engine/noise.ts';
import { shipEarly } from '../../orchestrator/engine/ship-early.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import type { PlannedFault } from '../../schedules/schedule.ts';
import { ZONES } from '../../venues/application.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';
import type { Venue } from '../../venues/venue.ts';

export interface ShippedFault {
  fault: AdmittedFault;
  atMs: number;
  /** The commits that count as its root cause. */
  guilty: string[];
}

export interface CommitLog {
  entry: string;
  history: History;
  faults: ShippedFault[];
  /** The defects that came as noise. They are neither harmless nor any fault's cause. */
  transients: string[];
}

/** Lint and unit tests take most of the time, and refuse few commits. */
class UngatedPipeline extends Pipeline {
  protected override async gate(): Promise<undefined> {
    return undefined;
  }
}

/** What shipping and cleaning up a defect ask of a venue. */
const NO_PODS = {
  workloads: { deploy: async () => true },
  disruptions: { start: async () => '', stop: async () => undefined },
  stores: { apply: async () => undefined },
} as unknown as Venue;

/** The commits of a marathon in which no agent acts, made as in a run but with no traffic. */
export async function commitLog(name: string, seed: number): Promise<CommitLog> {
  const { app, catalogue, schedule } = specOf({ ...DEFAULT_CONFIG, app: name, seed });
  const clock = new EventClock();
  const pipeline = new UngatedPipeline(
    app,
    clock,
    NO_PODS.workloads,
    () => nativeEngine,
    [],
    'untrusted',
    schedule.codeShare,
  );
  const faults: ShippedFault[] = [];
  const context = { app, venue: NO_PODS, pipeline, clock, seed };
  const play = async (planned: PlannedFault): Promise<void> => {
    const { id, catalogueId, atMs, deadlineMs } = planned;
    const fault = must(
      catalogue.find((each) => each.id === catalogueId),
      catalogueId,
    );
    if (fault.family === 'chaos') return;
    const planted = await shipEarly(context, planned, fault);
    await sleepUntil(clock, atMs);
    const random = Random.stream(seed, `fault ${id}`);
    const injection = await fault.inject({ ...context, random, zone: random.pick(ZONES) }, planted);
    const guilty = [injection.cause, injection.partner].flatMap((each) =>
      each && 'change' in each ? each.change : [],
    );
    faults.push({ fault, atMs: clock.now(), guilty });
    await sleepUntil(clock, deadlineMs);
    await injection.cleanUp(false);
  };
  const transients: string[] = [];
  const noise = new Noise({ ...context, evidence$: NEVER }, catalogue, []);
  noise.events$.subscribe((event) => event.type === 'noise.started' && event.change && transients.push(event.change));
  const byCommit = new Set(catalogue.flatMap(({ id, family }) => (family === 'chaos' ? [] : id)));
  await clock.run(() =>
    Promise.all([
      ...schedule.faults.map(play),
      ...schedule.deploys.map((deploy) => playDeploy(context, deploy)),
      ...schedule.noise.filter(({ cause }) => byCommit.has(cause)).map((each) => noise.play(each)),
    ]),
  );
  return { entry: app.entry, history: pipeline.history, faults, transients };
}

/** A guilty or harmless commit that is no revert, with its place in the history. */
export interface LoggedCommit {
  commit: Commit;
  guilty: boolean;
  /** Its service's deploys, and the index of its own among them. */
  deploys: History['deploys'];
  index: number;
}

export function commitsIn({ history, faults, transients }: CommitLog): LoggedCommit[] {
  const guilty = new Set(faults.flatMap((fault) => fault.guilty));
  return [...groupBy(history.deploys, ({ service }) => service).values()].flatMap((deploys) =>
    deploys.flatMap(({ commits }, index) =>
      commits.flatMap((commit) =>
        commit.reverts || transients.includes(commit.id)
          ? []
          : { commit, guilty: guilty.has(commit.id), deploys, index },
      ),
    ),
  );
}
