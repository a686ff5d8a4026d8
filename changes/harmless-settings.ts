import { type App, featuresOf } from '../apps/app.ts';
import { groupBy } from '../common/collections.ts';
import type { Random } from '../common/random.ts';
import { ZONES, type Zone } from '../venues/application.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';
import type { Item } from './draft.ts';
import type { Tree } from './edits.ts';
import { settingEdits, settingsOf } from './layout.ts';
import { safeValuesOf } from './safe-values.ts';

/** A wrong number is nearly always too low, so each safe number is this many times as likely as the next higher one. */
const LOWER_ODDS = 2;
/** The chance that a commit switches a flag on, if one is off; and off, if all are on. */
const FLAG_SHARE = { on: 0.3, off: 0.15 };

export interface SettingDraw {
  app: App;
  random: Random;
  service: string;
  tree: Tree;
  /** The flags that may be switched. */
  flags: readonly string[];
  /** The keys that must stay as they are. */
  taken: readonly string[];
}

/** A commit that sets one value. It does not fit a tree that lacks the key. */
export function settingItem(app: App, service: string, key: string, value: SettingValue, zone?: Zone): Item {
  return {
    edits: (tree) =>
      key in settingsOf(app, tree, service, ZONES[0]) ? settingEdits(app, tree, service, key, value, zone) : undefined,
    spared: { settings: [key] },
  };
}

/** A commit that switches a flag or gives a setting another safe value, unless every setting is taken. */
export function harmlessSetting(draw: SettingDraw): Item | undefined {
  return flagSwitch(draw) ?? safeMove(draw);
}

function flagSwitch({ app, random, service, tree, flags, taken }: SettingDraw): Item | undefined {
  const current = settingsOf(app, tree, service, ZONES[0]);
  const free = flags.filter((flag) => !taken.includes(flag));
  const off = free.filter((flag) => current[flag] === false);
  const on = off.length > 0;
  if (free.length === 0 || !random.chance(FLAG_SHARE[on ? 'on' : 'off'])) return undefined;
  return settingItem(app, service, random.pick(on ? off : free), on);
}

function safeMove({ app, random, service, tree, taken }: SettingDraw): Item | undefined {
  const { zones } = featuresOf(app);
  const choices = Object.entries(settingsOf(app, app.files, service, ZONES[0])).flatMap(([key, knownGood]) => {
    const safe = taken.includes(key) ? undefined : safeValuesOf(app, service, key, knownGood);
    if (!safe) return [];
    const zone = random.chance(safe.oneZoneShare) && zones.length > 1 ? random.pick(zones) : undefined;
    const current = settingsOf(app, tree, service, zone ?? ZONES[0])[key];
    const values = safe.values.filter((value) => value !== current);
    return values.length > 0 ? { ...safe, key, values, zone } : [];
  });
  if (choices.length === 0) return undefined;
  const kinds = groupBy(choices, ({ kind }) => kind);
  const { key, values, zone } = random.weighted(choices, ({ kind, weight }) => weight / (kinds.get(kind)?.length ?? 1));
  const weightOf = (value: SettingValue): number =>
    typeof value === 'number' ? LOWER_ODDS ** -values.filter((other) => Number(other) < value).length : 1;
  return settingItem(app, service, key, random.weighted(values, weightOf), zone);
}
