import { z } from 'zod';
import type { App } from '../../apps/app.ts';
import { symptomSchema } from '../../bundles/evidence.ts';
import { settingItem } from '../../changes/harmless-settings.ts';
import { settingEdits, settingsOf } from '../../changes/layout.ts';
import { unique } from '../../common/collections.ts';
import { HOUR } from '../../common/duration.ts';
import { must } from '../../common/errors.ts';
import { ZONES } from '../../venues/application.ts';
import type { UserAppSpec } from '../../venues/user-app/spec.ts';
import type { AdmittedFault } from '../catalogue.ts';
import { type Defect, deployDefect, withdrawDefect } from '../defective-deploy.ts';
import { type Fault, faultId, type InjectionContext } from '../fault.ts';
import { GENERIC_MECHANISMS } from './mechanisms.ts';

/** The faults of a user's application. A setting's wrong value is derived from the value that the run finds. */

const KILLED_POD = 'killed-pod';
/** For each workload. Without a limit, one long config file would take hours to validate. */
const MAX_SITES_PER_MECHANISM = 3;

const ms = z
  .number()
  .min(0)
  .max(2 * HOUR);

const siteSchema = z.object({ mechanism: z.string(), target: z.string(), key: z.string().optional() });
export type UserAppSite = z.infer<typeof siteSchema>;

const measuredSchema = z.object({
  onsetMs: ms,
  firstAlertMs: ms,
  recoveryMs: ms,
  footprint: z.array(symptomSchema),
  /** `breaks` are the journeys that kept failing, and `disturbs` those that failed at least once. */
  breaks: z.array(z.string()).min(1),
  disturbs: z.array(z.string()),
});

/** One fault's entry in NAME.faults.json and in a run's config: its measurements, or why it was rejected. */
export const userAppTrialSchema = siteSchema.extend({
  measured: measuredSchema.optional(),
  reason: z.string().optional(),
});
export type UserAppTrial = z.infer<typeof userAppTrialSchema>;

export function siteId({ mechanism, target, key }: UserAppSite): string {
  return faultId(mechanism, { target, variant: key });
}

function hostsOf(app: App): string[] {
  const keys = app.services.flatMap(({ name }) => Object.keys(settingsOf(app, app.files, name, ZONES[0])));
  return unique(keys.flatMap((key) => /^service\.([\w-]+)\./.exec(key)?.[1] ?? []));
}

/** Every site that admission should try. `app` must hold the settings that were read from the cluster. */
export function userAppSites(app: App, { workloads }: UserAppSpec): UserAppSite[] {
  const hosts = hostsOf(app);
  return workloads
    .filter(({ excluded }) => !excluded)
    .flatMap(({ name: target, keepPods }) => [
      ...GENERIC_MECHANISMS.flatMap(({ name: mechanism, keys, wrong }) =>
        Object.entries(settingsOf(app, app.files, target, ZONES[0]))
          .filter(([key, value]) => keys.test(key) && (wrong(value, key, hosts) ?? value) !== value)
          .slice(0, mechanism === 'wrong-selector' ? 1 : MAX_SITES_PER_MECHANISM)
          .map(([key]) => ({ mechanism, target, key })),
      ),
      ...(keepPods ? [] : [{ mechanism: KILLED_POD, target }]),
    ]);
}

export function userAppFault(site: UserAppSite): Fault {
  const { mechanism, target, key } = site;
  const common = {
    id: siteId(site),
    mechanism,
    target,
    variant: key,
    reveals: [],
    touchesNodes: false,
    part: undefined,
  };
  if (key === undefined) {
    return {
      ...common,
      family: 'chaos',
      summary: 'Something deletes each pod of the present revision as soon as it runs.',
      endsWithPods: true,
      async inject({ venue }) {
        const id = await venue.disruptions.start({ kind: 'kill', everyMs: 0, service: target, zone: ZONES[0] });
        return {
          cause: { category: 'crash' },
          fix: { tool: 'restart', arguments: { service: target } },
          cleanUp: () => venue.disruptions.stop(id),
        };
      },
    };
  }
  const generic = must(
    GENERIC_MECHANISMS.find(({ name }) => name === mechanism),
    `mechanism ${mechanism}`,
  );
  const defectIn = ({ app }: Pick<InjectionContext, 'app'>): Defect => {
    const good = settingsOf(app, app.files, target, ZONES[0])[key];
    const bad = good === undefined ? undefined : generic.wrong(good, key, hostsOf(app));
    if (good === undefined || bad === undefined)
      throw new Error(`${key} of ${target} is not what was validated; validate again`);
    return {
      service: target,
      setting: key,
      commits: [settingItem(app, target, key, bad)],
      restore: (tree) => settingEdits(app, tree, target, key, good),
    };
  };
  return {
    ...common,
    family: 'config',
    summary: generic.summary,
    async inject(context) {
      const { app, venue, pipeline } = context;
      const live = (await venue.workloads.list()).find(({ service }) => service === target)?.settings[key];
      const defect = defectIn(context);
      if (key !== 'replicas' && live !== settingsOf(app, pipeline.history.head, target, ZONES[0])[key])
        throw new Error(`someone else has changed ${key} of ${target}`);
      return deployDefect(context, defect);
    },
    withdraw: (context, change, passing) => withdrawDefect(context, defectIn(context), change, passing),
  };
}

/**
 * The admitted faults. A probe of a user's application cannot isolate one workload. So of the journeys that a fault
 * breaks, its probe sends those that faults on the fewest other targets disturb, and those targets are `entangled`.
 */
export function userAppCatalogue({ workloads }: UserAppSpec, trials: readonly UserAppTrial[]): AdmittedFault[] {
  const allowed = ({ target, key = '' }: UserAppSite): boolean =>
    workloads.some(
      ({ name, excluded, keepPods }) => name === target && !excluded && (!keepPods || key.startsWith('service.')),
    );
  const admitted = trials.flatMap(({ measured, ...site }) =>
    measured && allowed(site) ? { ...site, ...measured } : [],
  );
  return admitted.map(({ breaks, onsetMs, firstAlertMs, recoveryMs, footprint, ...site }) => {
    const disturbersOf = (journey: string): string[] =>
      unique(
        admitted.flatMap(({ target, disturbs }) =>
          target !== site.target && disturbs.includes(journey) ? target : [],
        ),
      );
    const [entangled = []] = breaks.map(disturbersOf).sort((a, b) => a.length - b.length);
    const judgedBy = breaks.filter((journey) => disturbersOf(journey).every((target) => entangled.includes(target)));
    const fault = userAppFault(site);
    return {
      ...fault,
      onsetMs,
      firstAlertMs,
      recoveryMs,
      footprint,
      entangled,
      judgedBy,
      restartHelps: fault.family === 'chaos',
    };
  });
}
