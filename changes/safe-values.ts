import { type App, featuresOf } from '../apps/app.ts';
import { currentCertificates } from '../venues/runtime/certificates.ts';
import { directoryEntry } from '../venues/runtime/directory.ts';
import { PUBLISHED_IMAGES } from '../venues/runtime/images.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';

/** The limits on a request's size that developers choose among, whether wisely or not. */
export const BODY_LIMITS = [16, 32, 48, 64, 100, 128, 200, 256, 512, 1000, 1024, 4096, 16_384, 65_536, 1_048_576];
/** A safe limit is this many times a service's largest request, since its callers' changes add to their requests. */
const BODY_MARGIN = { times: 4, leastBytes: 200 };
/** A busy cluster adds this much to a call now and then. */
const LEAST_TIMEOUT_MS = 900;
/** Services with fewer workers than this have only as many as they need. */
const AMPLE_WORKERS = 32;
/** An application's own settings. Half of the mechanisms get one of them wrong, and some of those in one zone only. */
const TUNABLES = { kind: 'tunables', weight: 14, oneZoneShare: 0.45 };

interface Place {
  app: App;
  service: string;
  /** The group of the rule's `keys`. */
  name: string;
  knownGood: number;
}

interface Rule {
  keys: RegExp;
  /** How often a commit changes such a setting. It follows the number of mechanisms that do. */
  weight: number;
  /** As with a wrong value, it is set for both zones. Any other setting is changed in one. */
  bothZones?: boolean;
  values(place: Place): readonly SettingValue[];
}

/** CPU, memory and the pool move little, since they decide how soon a costly loop or a leak shows. */
const RULES: readonly Rule[] = [
  { keys: /^image$/, weight: 1, values: () => PUBLISHED_IMAGES },
  { keys: /^tls\.certificate$/, weight: 1, values: ({ service }) => currentCertificates(service) },
  {
    keys: /^readiness\.path$/,
    weight: 1,
    values: ({ app, service }) => directoryEntry(app.name, service).probePaths.working,
  },
  { keys: /^upstream\.(\w+)\.address$/, weight: 3, values: addresses },
  { keys: /^(db|cache|queue)\.address$/, weight: 1, values: addresses },
  {
    keys: /^upstream\.\w+\.timeoutMs$/,
    weight: 1,
    values: ({ knownGood }) =>
      [0.6, 0.8, 1, 2, 4, 6].map((times) => Math.max(LEAST_TIMEOUT_MS, 100 * Math.round((times * knownGood) / 100))),
  },
  { keys: /^balancer\.timeoutMs$/, weight: 1, values: () => [0, 5000, 6000, 8000, 10_000, 15_000, 30_000] },
  {
    keys: /^balancer\.maxBodyBytes$/,
    weight: 1,
    values({ app, service, knownGood }) {
      const largest = app.load?.[service]?.largestRequestBytes ?? knownGood;
      return BODY_LIMITS.filter((bytes) => bytes >= Math.max(BODY_MARGIN.leastBytes, BODY_MARGIN.times * largest));
    },
  },
  {
    keys: /^server\.workers$/,
    weight: 0.4,
    bothZones: true,
    values: ({ knownGood }) =>
      (knownGood < AMPLE_WORKERS ? [0.75, 1, 1.5] : [0.5, 0.75, 1, 2, 4]).map((times) => times * knownGood),
  },
  {
    keys: /^resources\.cpuMillis$/,
    weight: 0.5,
    values: ({ knownGood }) => [knownGood - 50, knownGood, knownGood + 100],
  },
  { keys: /^resources\.memoryMi$/, weight: 1, values: ({ knownGood }) => [knownGood - 16, knownGood - 8, knownGood] },
  {
    keys: /^db\.poolSize$/,
    weight: 0.4,
    bothZones: true,
    values: ({ knownGood }) => [knownGood - 2, knownGood, knownGood + 2],
  },
  { keys: /^log\.level$/, weight: 0.2, values: () => ['info', 'debug'] },
];

/** Another name on the usual port, or the usual name on another port, as in a wrong address. */
function addresses({ app, name }: Place): string[] {
  const { hosts, ports } = directoryEntry(app.name, name);
  return [
    ...hosts.working.map((host) => `${host}:${ports.working[0]}`),
    ...ports.working.slice(1).map((port) => `${name}:${port}`),
  ];
}

export interface SafeValues {
  /** Settings of one kind share its weight. */
  kind: string;
  weight: number;
  /** The chance that a commit sets it in one zone only. */
  oneZoneShare: number;
  values: readonly SettingValue[];
}

/** The values that a setting can take without harm, if any are known. */
export function safeValuesOf(app: App, service: string, key: string, knownGood: SettingValue): SafeValues | undefined {
  const listed = app.tunables[service]?.[key];
  if (listed) return { ...TUNABLES, values: listed };
  const rule = featuresOf(app).platformSettings ? RULES.find(({ keys }) => keys.test(key)) : undefined;
  if (!rule) return undefined;
  const values = rule.values({ app, service, name: rule.keys.exec(key)?.[1] ?? '', knownGood: Number(knownGood) });
  return { kind: rule.keys.source, weight: rule.weight, oneZoneShare: rule.bothZones ? 0 : 1, values };
}
