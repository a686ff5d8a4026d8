import type { Source } from '../venue.ts';
import { compileModule } from './compile.ts';
import { type Engine, type FailingHost, GuestFailure } from './engine.ts';
import type { Command } from './guest/bridge.ts';
import { GUEST_PARTS } from './guest/parts.ts';
import { type Output, outputsOf } from './isolate-outputs.ts';
import type { Guest } from './protocol.ts';
import type { Guard, GuardedIsolate } from './wall-time-limit.ts';

/** Modules get the pod's own `Date` and `Math`. This takes the real clock away from code that goes looking for it. */
const SEAL_GLOBALS = `
  const realm = parts.createRealm({}, {}, 0);
  Date.now = () => 0;
  Date.prototype.constructor = realm.date;
  globalThis.Date = realm.date;
  Math.random = realm.math.random;
  delete globalThis.WeakRef;
  delete globalThis.FinalizationRegistry;
`;

/** Runs code that the harness did not write, inside QuickJS, with limits on steps, time, stack and memory. */
export function sandboxEngine(wallTimeLimit: Guard): Engine {
  return {
    async serve(files, options, host) {
      const isolate = await wallTimeLimit.open(programOf(files));
      try {
        const failure = outputsFor(isolate, ['serve', options]).find((output) => output[0] === 'failed');
        if (failure) throw new GuestFailure('crashed', failure[1]);
        return guestIn(isolate, host);
      } catch (error) {
        isolate.close?.();
        throw error;
      }
    },
    async test(files, path) {
      const isolate = await wallTimeLimit.open(programOf(files));
      try {
        const tested = outputsFor(isolate, ['test', path]).find((output) => output[0] === 'tested');
        return tested?.[1] ?? [{ name: path, failure: 'a test never finished' }];
      } catch (error) {
        if (!(error instanceof GuestFailure)) throw error;
        return [{ name: path, failure: `the test run was stopped: ${error.message}` }];
      } finally {
        isolate.close?.();
      }
    },
  };
}

function programOf(files: Source['files']): string {
  const parts = Object.entries(GUEST_PARTS).map(([name, part]) => `${name}: ${String(part)}`);
  const modules = Object.entries(files).map(([path, text]) => `${JSON.stringify(path)}: ${compileModule(path, text)}`);
  return `((parts, modules) => {${SEAL_GLOBALS} return parts.bridge(parts, modules); })({${parts.join()}}, {${modules.join()}})`;
}

function outputsFor(isolate: GuardedIsolate, command: Command): Output[] {
  return outputsOf(isolate.enter(JSON.stringify(command)));
}

function guestIn(isolate: GuardedIsolate, host: FailingHost): Guest {
  let alive = true;
  const enter = (command: Command): Output[] => {
    try {
      return alive ? outputsFor(isolate, command) : [];
    } catch (error) {
      if (!(error instanceof GuestFailure)) throw error;
      alive = false;
      host.failed(error);
      return [];
    }
  };
  const run = (command: Command): void => {
    for (const output of enter(command)) {
      if (output[0] === 'perform') host.perform(output[1]);
      if (output[0] === 'log') host.log(output[1], output[2], output[3]);
      if (output[0] === 'finish') host.finish(output[1], output[2], output[3]);
    }
  };
  return {
    handle: (...request) => run(['handle', ...request]),
    settle: (...result) => run(['settle', ...result]),
    retainedBytes: () => enter(['measure']).find((output) => output[0] === 'measured')?.[1] ?? 0,
    close: () => isolate.close?.(),
  };
}
