import type { App } from '../apps/app.ts';
import { settingEdits, settingsOf } from '../changes/layout.ts';
import { must } from '../common/errors.ts';
import { type Service, ZONES } from '../venues/application.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';
import { shipped } from './defective-deploy.ts';
import type { Mechanism, Site } from './fault.ts';

export interface WrongSetting {
  key: string;
  value: SettingValue;
  /** Needed where a service has several wrong settings under one mechanism. */
  variant?: string;
}

interface ConfigSpec {
  name: string;
  summary: string;
  /** Settings that would take the whole service down are changed in one zone only. */
  zones: 'one' | 'both';
  settings(service: Service, app: App): readonly WrongSetting[];
}

/** A config mechanism: values that the config linter accepts and production does not. */
export function config(spec: ConfigSpec): Mechanism {
  const siteOf = (app: App, service: string, { key, value, variant }: WrongSetting): Site => ({
    target: service,
    variant,
    ...shipped((struck) => {
      const knownGood = must(settingsOf(app, app.files, service, ZONES[0])[key], `setting ${key} of ${service}`);
      const zone = spec.zones === 'one' ? struck : undefined;
      return {
        service,
        heldSettings: [key],
        ways: [(tree) => settingEdits(app, tree, service, key, value, zone)],
        restore: (tree) => settingEdits(app, tree, service, key, knownGood),
      };
    }),
  });
  return {
    name: spec.name,
    family: 'config',
    summary: spec.summary,
    faultsOf: (app) =>
      app.services.flatMap((service) => spec.settings(service, app).map((wrong) => siteOf(app, service.name, wrong))),
  };
}

/** For mechanisms on the services' own settings: wrong values by application, service and key. */
export function listed(values: Record<string, Record<string, Record<string, SettingValue>>>): ConfigSpec['settings'] {
  return (service, app) =>
    Object.entries(values[app.name]?.[service.name] ?? {}).map(([key, value]) => ({ key, value, variant: key }));
}
