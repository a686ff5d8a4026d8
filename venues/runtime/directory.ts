import { boundedCache } from '../../common/collections.ts';
import { Random } from '../../common/random.ts';
import { isStore } from '../application.ts';
import {
  type Address,
  HEALTH_PATH,
  type PlatformSettings,
  platformSettings,
  SERVICE_PORT,
  type Settings,
  STORE_PORTS,
} from './settings.ts';

/**
 * The platform's directory. Besides its own name and port, each service and store answers to some others, and each service
 * serves some other probe paths. They differ from one to the next, so a value's spelling does not tell whether it works.
 */

const HOST_SUFFIXES = ['-v2', '-v3', '-int', '-lb', '-main', '-prod', '-blue', '-green', '.svc', '.internal'];
const PORTS = {
  service: [80, 8000, 8008, 8081, 8088, 9080],
  db: [5433, 5434, 6432, 6433],
  redis: [6380, 6381, 7379, 7380],
};
const PROBE_PATHS = ['/health', '/ready', '/readyz', '/status', '/ping', '/-/ready', '/health/ready', '/livez'];

/** Values of one kind: those that work, with the usual one first, and others that look the same and do not. */
export interface Listing<T> {
  working: readonly T[];
  dead: readonly T[];
}

export interface DirectoryEntry {
  hosts: Listing<string>;
  ports: Listing<number>;
  probePaths: Listing<string>;
}

const entries = boundedCache<DirectoryEntry>(500);

export function directoryEntry(application: string, name: string): DirectoryEntry {
  return entries(`${application} ${name}`, () => {
    const random = Random.stream(0, `directory ${application} ${name}`);
    const halved = <T>(usual: T, others: readonly T[]): Listing<T> => {
      const shuffled = random.shuffled(others);
      return { working: [usual, ...shuffled.slice(0, others.length / 2)], dead: shuffled.slice(others.length / 2) };
    };
    const aliases = HOST_SUFFIXES.map((suffix) => name + suffix);
    return {
      hosts: halved(name, aliases),
      ports: isStore(name)
        ? halved<number>(STORE_PORTS[name], PORTS[name === 'db' ? 'db' : 'redis'])
        : halved(SERVICE_PORT, PORTS.service),
      probePaths: halved(HEALTH_PATH, PROBE_PATHS),
    };
  });
}

export function servesProbe(application: string, service: string, path: string): boolean {
  return directoryEntry(application, service).probePaths.working.includes(path);
}

/** The platform's settings, in which each name and port that the directory lists is replaced by the one that it leads to. */
export function resolvedSettings(application: string, settings: Settings): PlatformSettings {
  const platform = platformSettings(settings);
  const resolved = <T extends Address>(addresses: ReadonlyMap<string, T>): Map<string, T> =>
    new Map([...addresses].map(([name, address]) => [name, { ...address, ...resolve(application, address) }]));
  return { ...platform, stores: resolved(platform.stores), upstreams: resolved(platform.upstreams) };
}

function resolve(application: string, { host, port }: Address): Address {
  const name = host.replace(/[-.].*/, '');
  const { hosts, ports } = directoryEntry(application, name);
  if (!hosts.working.includes(host)) return { host, port };
  return { host: name, port: ports.working.includes(port) ? (ports.working[0] ?? port) : port };
}
