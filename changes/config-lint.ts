import { z } from 'zod';
import { suggest } from '../common/suggest.ts';
import { ALL_FEATURES } from '../venues/capabilities.ts';
import { CERTIFICATE_NAME } from '../venues/runtime/certificates.ts';
import { maxReplicas, QUOTA, repositoryOf, type Settings } from '../venues/runtime/settings.ts';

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
  [/^tls\.certificate$/, z.string().regex(CERTIFICATE_NAME, 'must look like SERVICE-YYYY-MM')],
  [/^balancer\.maxBodyBytes$/, whole(1, 2 ** 20)],
  [/^balancer\.timeoutMs$/, whole(0, 30_000)],
  [/^db\.poolSize$/, whole(1, 32)],
  [/^(db|cache|queue|upstream\.\w+)\.address$/, address],
  [/^upstream\.\w+\.timeoutMs$/, whole(1, 30_000)],
  [/^upstream\.\w+\.retries$/, whole(0, 10)],
];

/** For settings that are read from Kubernetes objects. Another image could read its Secrets, so only the tag may change. */
function workloadSettings(knownGood: Settings): typeof PLATFORM_SETTINGS {
  const repository = repositoryOf(String(knownGood.image));
  const upTo = (key: string, least: number): z.ZodType => whole(0, Math.max(least, 4 * Number(knownGood[key])));
  return [
    [/^image$/, z.string().refine((image) => repositoryOf(image) === repository, `must be a tag of ${repository}`)],
    [/^readiness\.path$/, z.string().startsWith('/')],
    [/^resources\.cpuMillis$/, upTo('resources.cpuMillis', 2000)],
    [/^resources\.memoryMi$/, upTo('resources.memoryMi', 2048)],
    [/^replicas$/, whole(0, maxReplicas(knownGood))],
    [/^configmap\./, z.string().regex(/^[^\n]+$/, 'must be one line')],
  ];
}

/**
 * The config linter. It knows the keys and their types, from the known-good settings and the platform's ranges; it
 * cannot know whether a value is wise. A key in `optional` may be there or not.
 */
export function settingProblems(
  settings: Settings,
  knownGood: Settings,
  features = ALL_FEATURES,
  optional: Settings = {},
): string[] {
  const ranges = features.platformSettings ? PLATFORM_SETTINGS : workloadSettings(knownGood);
  const examples = { ...optional, ...knownGood };
  const missing = Object.keys(knownGood).filter((key) => !Object.hasOwn(settings, key));
  const wrong = Object.entries(settings).flatMap(([key, value]) => {
    if (!Object.hasOwn(examples, key)) return `${key} is not a setting; ${suggest(key, Object.keys(knownGood))}`;
    const type = typeof examples[key];
    if (typeof value !== type) return `${key} must be a ${type}, not ${JSON.stringify(value)}`;
    const issue = ranges.find(([keys]) => keys.test(key))?.[1].safeParse(value).error?.issues[0];
    return issue ? `${key}: ${issue.message}` : [];
  });
  return [...missing.map((key) => `${key} is missing`), ...wrong];
}
