import type { App } from '../apps/app.ts';
import type { Item } from '../changes/draft.ts';
import { settingItem } from '../changes/harmless-settings.ts';
import { settingEdits, settingsOf } from '../changes/layout.ts';
import { changeNamed } from '../changes/library.ts';
import { must } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import { type Service, ZONES, type Zone } from '../venues/application.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';
import { shippedByDeploy } from './defective-deploy.ts';
import { faultId, type Mechanism, type Part, type Site } from './fault.ts';
import { asFields } from './reads.ts';
import { listedSites, sampleSites } from './sites.ts';

export interface WrongSetting {
  key: string;
  value: SettingValue;
  /** Tells apart several wrong settings that one mechanism has for one service. */
  variant?: string;
}

interface ConfigSpec {
  name: string;
  summary: string;
  part?: Part;
  /** Settings that would take the whole service down are changed in one zone only. */
  zones: 'one' | 'both';
  /** Either value works, and the harm is that the zones disagree. */
  needsBothZones?: boolean;
  /** The wrong settings of any service, for a mechanism that fits all. Its draws depend on no run's seed. Applications may list more. */
  settings?: (service: Service, app: App, random: Random) => readonly WrongSetting[];
}

export interface ConfigMechanism extends Mechanism {
  sitesOf(app: App): (WrongSetting & { service: string })[];
}

/** A config mechanism: values that the config linter accepts and that fail in production. */
export function config(spec: ConfigSpec): ConfigMechanism {
  const { name, summary, part, zones, needsBothZones, settings = () => [] } = spec;
  const listed = (service: Service, app: App): WrongSetting[] =>
    Object.entries(listedSites(app).config?.[name]?.[service.name] ?? {}).map(([key, value]) => ({
      key,
      value,
      variant: key,
    }));
  const inEachService = (app: App, wrongIn: typeof settings): ReturnType<ConfigMechanism['sitesOf']> =>
    app.services.flatMap((service) =>
      wrongIn(service, app, Random.stream(0, `${app.name} ${name} ${service.name}`)).map((wrong) => ({
        ...wrong,
        service: service.name,
      })),
    );
  const sitesOf: ConfigMechanism['sitesOf'] = (app) => [
    ...sampleSites(app, name, inEachService(app, settings)),
    ...inEachService(app, listed),
  ];
  return {
    name,
    family: 'config',
    summary,
    part,
    sitesOf,
    faultsOf: (app) =>
      sitesOf(app).map((wrong) => ({ ...configSite(app, name, wrong.service, wrong, zones), needsBothZones })),
  };
}

/** The commit of a wrong setting. It keeps out the changes that would hide it. */
export function wrongSettingItem(app: App, service: string, { key, value }: WrongSetting, zone?: Zone): Item {
  const item = settingItem(app, service, key, value, zone);
  const excluded = listedSites(app).hidingChanges?.[service]?.[key]?.map((slug) => changeNamed(app, service, slug));
  return excluded ? { ...item, spared: { ...item.spared, excluded } } : item;
}

export function configSite(
  app: App,
  mechanism: string,
  service: string,
  { key, value, variant }: WrongSetting,
  zones: ConfigSpec['zones'],
): Site {
  const location = { target: service, variant };
  const knownGood = (): SettingValue =>
    must(settingsOf(app, app.files, service, ZONES[0])[key], `setting ${key} of ${service}`);
  return {
    ...location,
    reveals: [{ tool: 'get_config', arguments: { service }, sign: { has: asFields({ [key]: value }) } }],
    ...shippedByDeploy(faultId(mechanism, location), (zone) => ({
      service,
      setting: key,
      zone: zones === 'one' ? zone : undefined,
      commits: [wrongSettingItem(app, service, { key, value }, zones === 'one' ? zone : undefined)],
      restore: (tree) => settingEdits(app, tree, service, key, knownGood()),
    })),
  };
}

const TIMEOUTS_MS = [3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 60, 75, 100, 150, 200];
const TIMEOUT_SHARE = 0.75;

/** The longest round timeout that nearly all of a service's answers miss. */
export function missedTimeoutMs(app: App, service: string): number {
  const quickMs = app.load?.[service]?.quickAnswerMs ?? 0;
  return TIMEOUTS_MS.findLast((ms) => ms <= TIMEOUT_SHARE * quickMs) ?? Math.min(...TIMEOUTS_MS);
}
