import type { App } from '../../apps/app.ts';
import { appFromFolder } from '../../apps/folder.ts';
import { loadApp } from '../../apps/index.ts';
import { appFromSpec } from '../../apps/user-app.ts';
import type { Linted } from '../../changes/pipeline.ts';
import { InputError } from '../../common/errors.ts';
import type { RunConfig } from '../../config/run-config.ts';
import { type AdmittedFault, catalogueOf } from '../../faults/catalogue.ts';
import { faultsOfPack } from '../../faults/packs/pack.ts';
import { userAppCatalogue } from '../../faults/user-app/catalogue.ts';
import { planSchedule } from '../../schedules/plan.ts';
import type { Schedule } from '../../schedules/schedule.ts';
import { withTraffic } from '../../venues/application.ts';
import { type DryRunNotes, dryRunNotesOf } from '../../venues/user-app/dry-run.ts';
import { watchHealth } from './health-watch.ts';
import type { ModeScript } from './mode-script.ts';
import { planTask } from './modes/index.ts';
import { plantInstructions } from './modes/planted-instructions.ts';

/** What `play` plays: a config, and all that follows from it. */
export interface RunSpec {
  config: RunConfig;
  app: App;
  catalogue: readonly AdmittedFault[];
  schedule: Schedule;
  /** Runs beside the schedule. In a task, it also invokes the agent. */
  script?: ModeScript | undefined;
  dryRunNotes?: DryRunNotes | undefined;
  /**
   * Which services' code runs in the sandbox. The default is `untrusted`. `nothing` is for runs whose patches and defects
   * are all the harness's own, and `everything` for checking that the evidence is the same either way.
   */
  sandbox?: 'untrusted' | 'nothing' | 'everything' | undefined;
  /** The default is `untrusted`. Admission, which is what makes code trusted, lints `everything`. */
  linted?: Linted | undefined;
}

/** The part of a spec that is plain data, and so can be saved or sent to a thread. `specOf` makes the rest again. */
export type PlannedRun = Pick<RunSpec, 'config' | 'schedule'>;

/** Loads a config's application and faults, and plans its schedule unless one is given. It throws if that cannot be done. */
export function specOf(config: RunConfig, planned?: Schedule): RunSpec {
  const { spec: userApp, trials = [] } = config.ownApp ?? {};
  const app = withTraffic(userApp ? appFromSpec(userApp) : appWithSource(config), config.traffic);
  const catalogue = userApp
    ? userAppCatalogue(userApp, trials)
    : [...catalogueOf(app), ...(config.faultPacks ?? []).flatMap((pack) => faultsOfPack(app, pack))];
  if (config.task) return { config, catalogue, ...planTask(config.task, app, catalogue, config.budgetMs) };
  const scripts = [
    ...(config.plantedInstructions ? [plantInstructions] : []),
    ...(userApp ? [watchHealth(userApp.safety)] : []),
  ];
  const script: ModeScript | undefined =
    scripts.length > 0 ? (context) => Promise.race(scripts.map((each) => each(context))) : undefined;
  const dryRunNotes = userApp && dryRunNotesOf(userApp, config.cluster?.context);
  return { config, app, catalogue, schedule: planned ?? planSchedule(app, catalogue, config), script, dryRunNotes };
}

function appWithSource({ app, appFolder }: RunConfig): App {
  if (!appFolder) return loadApp(app);
  if (appFolder.contents) return appFromFolder(appFolder.contents);
  throw new InputError(`this needs the folder of the application ${app}, with the hash ${appFolder.sha256}`);
}
