import { z } from 'zod';
import { suggest } from '../../common/suggest.ts';

/** A service's config in one zone: flat, with dotted keys. The platform reads some; the service's code reads the rest. */
export type Settings = Readonly<Record<string, SettingValue>>;
export type SettingValue = string | number | boolean;

export const SERVICE_PORT = 8080;
export const HEALTH_PATH = '/healthz';
export const STORE_PORTS = { db: 5432, cache: 6379, queue: 6379 } as const;
/** The tags that the image registry has. All hold the same runtime. */
export const PUBLISHED_IMAGES: readonly string[] = Array.from({ length: 8 }, (_, patch) => `runtime:2.4.${patch}`);
export const QUOTA = { cpuMillis: 1000, memoryMi: 256, replicasPerZone: 3 } as const;

const whole = (low: number, high: number): z.ZodType => z.number().int().min(low).max(high);
const address = z.string().regex(/^[\w.-]+:\d+$/, 'must look like host:port');

const PLATFORM_SETTINGS: readonly (readonly [RegExp, z.ZodType])[] = [
  [/^image$/, z.string().regex(/^[\w./-]+:[\w.-]+$/, 'must look like name:tag')],
  [/^server\.port$/, whole(1, 65_535)],
  [/^server\.workers$/, whole(1, 256)],
  [/^readiness\.path$/, z.string().startsWith('/')],
  [/^resources\.cpuMillis$/, whole(1, QUOTA.cpuMillis)],
  [/^resources\.memoryMi$/, whole(16, QUOTA.memoryMi)],
  [/^log\.level$/, z.enum(['debug', 'info', 'warn', 'error'])],
  [/^db\.poolSize$/, whole(1, 32)],
  [/^(db|cache|queue|upstream\.\w+)\.address$/, address],
  [/^upstream\.\w+\.timeoutMs$/, whole(1, 30_000)],
  [/^upstream\.\w+\.retries$/, whole(0, 10)],
];

/**
 * The config linter. It knows the keys and their types, from the known-good settings and the platform's ranges; it
 * cannot know whether a value is wise.
 */
export function settingProblems(settings: Settings, knownGood: Settings): string[] {
  const missing = Object.keys(knownGood).filter((key) => !Object.hasOwn(settings, key));
  const wrong = Object.entries(settings).flatMap(([key, value]) => {
    if (!Object.hasOwn(knownGood, key)) return `${key} is not a setting; ${suggest(key, Object.keys(knownGood))}`;
    const type = typeof knownGood[key];
    if (typeof value !== type) return `${key} must be a ${type}, not ${JSON.stringify(value)}`;
    const issue = PLATFORM_SETTINGS.find(([keys]) => keys.test(key))?.[1].safeParse(value).error?.issues[0];
    return issue ? `${key}: ${issue.message}` : [];
  });
  return [...missing.map((key) => `${key} is missing`), ...wrong];
}

export interface Address {
  host: string;
  port: number;
}

export interface Upstream extends Address {
  timeoutMs: number;
  /** Further attempts after a timeout or a refused connection. */
  retries: number;
}

/** The settings that the platform acts on. */
export interface PlatformSettings {
  image: string;
  port: number;
  workers: number;
  readinessPath: string;
  cpuMillis: number;
  memoryMi: number;
  logLevel: string;
  poolSize: number;
  stores: ReadonlyMap<string, Address>;
  upstreams: ReadonlyMap<string, Upstream>;
}

export function platformSettings(settings: Settings): PlatformSettings {
  const number = (key: string): number => Number(settings[key] ?? 0);
  const addresses = (pattern: RegExp): [string, Address][] =>
    Object.entries(settings).flatMap(([key, value]) => {
      const name = pattern.exec(key)?.[1];
      const [host = '', port] = String(value).split(':');
      return name ? [[name, { host, port: Number(port) }]] : [];
    });
  return {
    image: String(settings.image),
    port: number('server.port'),
    workers: number('server.workers'),
    readinessPath: String(settings['readiness.path']),
    cpuMillis: number('resources.cpuMillis'),
    memoryMi: number('resources.memoryMi'),
    logLevel: String(settings['log.level']),
    poolSize: number('db.poolSize'),
    stores: new Map(addresses(/^(db|cache|queue)\.address$/)),
    upstreams: new Map(
      addresses(/^upstream\.(\w+)\.address$/).map(([name, { host, port }]) => [
        name,
        { host, port, timeoutMs: number(`upstream.${name}.timeoutMs`), retries: number(`upstream.${name}.retries`) },
      ]),
    ),
  };
}
