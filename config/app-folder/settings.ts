import { join } from 'node:path';
import { type FolderSource, SERVICES_FOLDER, serviceNamesIn } from '../../apps/folder.ts';
import { settingProblems } from '../../changes/config-lint.ts';
import { ConfigError, parseConfig } from '../../changes/layout.ts';
import { InputError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { isStore, ZONES } from '../../venues/application.ts';
import { currentCertificates } from '../../venues/runtime/certificates.ts';
import { PUBLISHED_IMAGES } from '../../venues/runtime/images.ts';
import { HEALTH_PATH, SERVICE_PORT, type Settings, STORE_PORTS } from '../../venues/runtime/settings.ts';
import { readYamlFile } from '../yaml-file.ts';

/** Checks that each service's config has what the platform needs, and that a healthy pod can start with it. */

/** The keys that every service has, with values that suit most. */
const USUAL: Settings = {
  'server.workers': 64,
  'resources.cpuMillis': 500,
  'resources.memoryMi': 192,
  'log.level': 'info',
  'balancer.maxBodyBytes': 262_144,
  'balancer.timeoutMs': 0,
};

/** Each service's settings, from its config.yaml. */
export function readSettings(folder: string, files: FolderSource['files']): Map<string, Settings> {
  const services = serviceNamesIn(files);
  const read = (service: string, name: string, base?: Settings): Settings => {
    const path = `${SERVICES_FOLDER}${service}/${name}`;
    const [place, text = ''] = [join(folder, path), files[path]];
    const settings = { ...base, ...parsed(place, text) };
    const [problem] = problemsOf(service, services, settings, base ?? settings);
    if (!problem) return settings;
    const line = text.split('\n').findIndex((each) => each.split(':')[0] === problem.split(/:? /)[0]) + 1;
    throw new InputError(`${place}${line > 0 ? `:${line}` : ''}: ${problem}`);
  };
  return new Map(
    services.map((service) => {
      const settings = read(service, 'config.yaml');
      for (const zone of ZONES) read(service, `config.${zone}.yaml`, settings);
      return [service, settings];
    }),
  );
}

function parsed(place: string, text: string): Settings {
  try {
    return parseConfig(place, text);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    // If the file is not even YAML, this throws with the line and the cure.
    readYamlFile(place);
    throw new InputError(error.message);
  }
}

/** Each problem begins with its key. */
function problemsOf(service: string, services: readonly string[], settings: Settings, base: Settings): string[] {
  const usual: Record<string, Settings[string]> = { ...USUAL };
  const fixed: Record<string, Settings[string]> = {
    image: 'runtime:2.4.2',
    'server.port': SERVICE_PORT,
    'readiness.path': HEALTH_PATH,
    'tls.certificate': currentCertificates(service)[0] ?? '',
  };
  for (const [key, value] of Object.entries(settings)) {
    if (typeof value === 'object') return [`${key} has no value`];
    const [first = '', callee = ''] = key.split('.');
    if (isStore(first) && ['address', 'poolSize'].includes(callee)) {
      fixed[`${first}.address`] = `${first}:${STORE_PORTS[first]}`;
      if (first === 'db') usual['db.poolSize'] = 12;
    }
    if (first !== 'upstream') continue;
    if (!services.includes(callee)) return [`${key} names no service; ${suggest(callee, services)}`];
    fixed[`upstream.${callee}.address`] = `${callee}:${SERVICE_PORT}`;
    Object.assign(usual, { [`upstream.${callee}.timeoutMs`]: 1500, [`upstream.${callee}.retries`]: 0 });
  }
  const needed = Object.entries({ ...fixed, ...usual });
  const works = (key: string): boolean =>
    key === 'image' ? PUBLISHED_IMAGES.includes(String(settings.image)) : settings[key] === fixed[key];
  return [
    ...needed.flatMap(([key, value]) => (key in settings ? [] : `${key} is missing; add "${key}: ${value}"`)),
    ...settingProblems(settings, { ...base, ...Object.fromEntries(needed) }),
    ...Object.entries(fixed).flatMap(([key, value]) => (works(key) ? [] : `${key} would not work; write ${value}`)),
  ];
}
