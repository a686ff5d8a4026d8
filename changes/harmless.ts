import { type App, serviceFolder } from '../apps/app.ts';
import type { Random } from '../common/random.ts';
import { ZONES } from '../venues/application.ts';
import { PUBLISHED_IMAGES, type SettingValue } from '../venues/runtime/settings.ts';
import { authored } from './authorship.ts';
import { applies, applyEdits, type Edit, type Tree } from './edits.ts';
import type { Proposal } from './history.ts';
import { codeOf, settingEdits, settingsOf } from './layout.ts';

const CODE_SHARE = 0.5;
const REWRITE_SHARE = 0.8;
const ONE_ZONE_SHARE = 0.55;

/** Platform settings and the values that they can safely take, given the known-good one. */
const SAFE_VALUES: readonly (readonly [RegExp, (knownGood: number) => readonly SettingValue[]])[] = [
  [/^image$/, () => PUBLISHED_IMAGES],
  [/^server\.workers$/, (workers) => [workers * 0.75, workers, workers * 1.5]],
  [/^resources\.cpuMillis$/, (millis) => [millis - 50, millis, millis + 100]],
  [/^resources\.memoryMi$/, (mi) => [mi - 16, mi - 8, mi]],
  [/^log\.level$/, () => ['info', 'debug']],
  [/^db\.poolSize$/, (size) => [size - 2, size, size + 2]],
  [/^upstream\.\w+\.timeoutMs$/, (ms) => [ms - 200, ms, ms + 200]],
];

export interface Harmless {
  app: App;
  random: Random;
  service: string;
  /** Settings to leave alone. */
  heldSettings: readonly string[];
}

/** Commits that change a service's code or config and not what it does. Each builds on the one before. */
export function harmlessCommits(context: Harmless, startingTree: Tree, count: number): Proposal[] {
  let tree = startingTree;
  const touched = new Set<string>();
  return Array.from({ length: count }, () => {
    const { random, service } = context;
    const code = random.chance(CODE_SHARE) ? codeEdit(context, tree, touched) : undefined;
    const edits = code ? [code] : tuning(context, tree, touched);
    const proposal = authored(random, service, tree, edits);
    tree = applyEdits(tree, edits).tree;
    return proposal;
  });
}

function codeEdit({ app, random, service }: Harmless, tree: Tree, touched: Set<string>): Edit | undefined {
  const choices = random.chance(REWRITE_SHARE) ? rewrites(app, service) : debugLines(codeOf(app, tree, service));
  const open = choices.filter(({ name, edit }) => !touched.has(name) && applies(tree, [edit]));
  if (open.length === 0) return undefined;
  const { name, edit } = random.pick(open);
  touched.add(name);
  return edit;
}

interface Choice {
  /** The same for an edit and its opposite, so that one deploy does not hold both. */
  name: string;
  edit: Edit;
}

function rewrites(app: App, service: string): Choice[] {
  return app.rewrites.flatMap(([file, one, other]): Choice[] => {
    if (!file.startsWith(`${service}/`)) return [];
    const path = serviceFolder(app, service) + file.slice(service.length + 1);
    return [
      { name: one, edit: { kind: 'text', path, find: one, replace: other } },
      { name: one, edit: { kind: 'text', path, find: other, replace: one } },
    ];
  });
}

/** Adds a debug line at the top of a route, or takes it out again. */
function debugLines(code: Tree): Choice[] {
  return Object.entries(code).flatMap(([path, text]) =>
    [...text.matchAll(/^export async function (\w+)\(ctx, .*\) \{\n/gm)].map(([signature, name = '']): Choice => {
      const logged = `${signature}  ctx.log.debug('handling ${name}');\n`;
      const [find, replace] = text.includes(logged) ? [logged, signature] : [signature, logged];
      return { name, edit: { kind: 'text', path, find, replace } };
    }),
  );
}

function tuning({ app, random, service, heldSettings }: Harmless, tree: Tree, touched: Set<string>): Edit[] {
  const zone = random.chance(ONE_ZONE_SHARE) ? random.pick(ZONES) : undefined;
  const current = settingsOf(app, tree, service, zone ?? ZONES[0]);
  const choices = Object.entries(settingsOf(app, app.files, service, ZONES[0])).flatMap(([key, knownGood]) => {
    const safe = app.tunables[service]?.[key] ?? SAFE_VALUES.find(([keys]) => keys.test(key))?.[1](Number(knownGood));
    const values = safe?.filter((value) => value !== current[key]) ?? [];
    return values.length === 0 || touched.has(key) || heldSettings.includes(key) ? [] : [{ key, values }];
  });
  const { key, values } = random.pick(choices);
  touched.add(key);
  return settingEdits(app, tree, service, key, random.pick(values), zone);
}
