/** A service's config in one zone: flat, with dotted keys. The platform reads some; the service's code reads the rest. */
export type Settings = Readonly<Record<string, SettingValue>>;
export type SettingValue = string | number | boolean;

export const SERVICE_PORT = 8080;
export const HEALTH_PATH = '/healthz';
/** The memory that a service uses before its code retains anything. */
export const RUNTIME_MEMORY_MI = 72;
export const STORE_PORTS = { db: 5432, cache: 6379, queue: 6379 } as const;
export const QUOTA = { cpuMillis: 1000, memoryMi: 256, replicasPerZone: 3 } as const;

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
  certificate: string;
  /** What the load balancer lets through to the service. A timeout of 0 is none. */
  balancer: { maxBodyBytes: number; timeoutMs: number };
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
    certificate: String(settings['tls.certificate']),
    balancer: { maxBodyBytes: number('balancer.maxBodyBytes'), timeoutMs: number('balancer.timeoutMs') },
    stores: new Map(addresses(/^(db|cache|queue)\.address$/)),
    upstreams: new Map(
      addresses(/^upstream\.(\w+)\.address$/).map(([name, { host, port }]) => [
        name,
        { host, port, timeoutMs: number(`upstream.${name}.timeoutMs`), retries: number(`upstream.${name}.retries`) },
      ]),
    ),
  };
}

/** An image without its tag or digest. */
export function repositoryOf(image: string): string {
  return image.replace(/@.*$/, '').replace(/:[^:/]*$/, '');
}

/**
 * The most replicas that a service may have. It depends on the known-good count, which only a user's workloads have.
 */
export function maxReplicas(knownGood: Settings): number {
  return Math.max(QUOTA.replicasPerZone, 2 * Number(knownGood.replicas ?? 0));
}
