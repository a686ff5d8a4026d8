import { obtain } from '../common/collections.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import type { App } from './app.ts';
import { rail } from './rail/index.ts';
import { shop } from './shop/index.ts';
import { stream } from './stream/index.ts';

const APPS: ReadonlyMap<string, () => App> = new Map([
  ['shop', shop],
  ['stream', stream],
  ['rail', rail],
]);
const loaded = new Map<string, App>();

export const APP_NAMES: readonly string[] = [...APPS.keys()];

export function loadApp(name: string): App {
  const load = APPS.get(name);
  if (!load) throw new InputError(`there is no application "${name}"; ${suggest(name, APP_NAMES)}`);
  return obtain(loaded, name, load);
}
