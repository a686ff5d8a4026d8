import { runInThisContext } from 'node:vm';
import { boundedCache } from '../../common/collections.ts';
import type { Source } from '../venue.ts';
import { compileModule } from './compile.ts';
import { type Engine, GuestFailure } from './engine.ts';
import { GUEST_PARTS } from './guest/parts.ts';
import type { ModuleFactory, Modules } from './protocol.ts';

// Pods of one version share a factory, and with it the machine code that V8 has made for it.
const factories = boundedCache<ModuleFactory>(600);
// All pods share one class of context, or that code would be made anew for each.
const contextFor = GUEST_PARTS.contextFactory();
const SHARED_PARTS = { ...GUEST_PARTS, contextFactory: () => contextFor };

/** Runs code in this process, with no limits. It is for source that the harness itself wrote, and nothing else. */
export const nativeEngine: Engine = {
  async serve(files, options, host) {
    try {
      const realm = GUEST_PARTS.createRealm(modulesOf(files), {}, options.nowMs);
      return GUEST_PARTS.serve(SHARED_PARTS, realm, options, host);
    } catch (error) {
      throw new GuestFailure('crashed', GUEST_PARTS.describeError(error));
    }
  },
  test: (files, path) => GUEST_PARTS.runTests(GUEST_PARTS, modulesOf(files), path),
};

function modulesOf(files: Source['files']): Modules {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => {
      const code = compileModule(path, text);
      return [path, factories(code, () => runInThisContext(`(${code})`, { filename: path }) as ModuleFactory)];
    }),
  );
}
