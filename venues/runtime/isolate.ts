import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { QuickJSContext, QuickJSHandle, QuickJSSyncVariant } from 'quickjs-emscripten-core';
import { messageOf, orElse } from '../../common/errors.ts';
import type { GuestFailure } from './engine.ts';
import type { Command } from './guest/bridge.ts';

const WASM_PAGE_BYTES = 65_536;
const INITIAL_MEMORY_BYTES = 16 * 2 ** 20;
const MAX_MEMORY_BYTES = 64 * 2 ** 20;
const MAX_STACK_BYTES = 256 * 1024;
/** QuickJS asks whether to go on after every 10,000 branches or calls. */
const MAX_POLLS_PER_ENTRY = 300;
const MAX_OUTPUT_CHARS = 4 * 2 ** 20;

const FLUSH = JSON.stringify(['flush'] satisfies Command);

export type Failure = Pick<GuestFailure, 'kind' | 'message'>;
/** The text that the guest gave, or why it gave none. It is plain data, so that it can pass between threads. */
export type Outcome = string | Failure;

export const BLOCKED: Failure = { kind: 'unresponsive', message: 'the event loop is blocked' };

export function failureFrom(error: unknown): Failure {
  const message = messageOf(error).slice(0, 500);
  return { kind: /out of memory/.test(message) ? 'out-of-memory' : 'crashed', message };
}

// The project compiles without the DOM's types, which is where WebAssembly's live.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => never;
  compile(bytes: Uint8Array): Promise<never>;
};

let compiling: Promise<undefined> | undefined;

/** All isolates share the machine code. A pod has no packages, and there QuickJS finds its file beside the bundle. */
async function compileQuickJs(): NonNullable<typeof compiling> {
  const path = orElse(undefined, () =>
    createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm'),
  );
  return path === undefined ? undefined : WebAssembly.compile(readFileSync(path));
}

/** One QuickJS instance with memory of its own, so that nothing in it can spoil another. It is freed by dropping it. */
export class Isolate {
  readonly #context: QuickJSContext;
  readonly #program: string;
  #bridge: QuickJSHandle | undefined;
  #polls = 0;

  private constructor(context: QuickJSContext, program: string) {
    this.#context = context;
    this.#program = program;
    context.runtime.setMaxStackSize(MAX_STACK_BYTES);
    context.runtime.setInterruptHandler(() => ++this.#polls > MAX_POLLS_PER_ENTRY);
  }

  /** `program` must evaluate to the guest's bridge. */
  static async create(program: string): Promise<Isolate> {
    const { newQuickJSWASMModuleFromVariant, newVariant } = await import('quickjs-emscripten-core');
    // Its types describe its CommonJS build, in which the default export lies one level down.
    const { default: variant } = (await import('@jitl/quickjs-wasmfile-release-sync')) as unknown as {
      default: QuickJSSyncVariant;
    };
    // QuickJS's own memory limit does not bound the total; a memory that cannot grow does.
    const wasmMemory = new WebAssembly.Memory({
      initial: INITIAL_MEMORY_BYTES / WASM_PAGE_BYTES,
      maximum: MAX_MEMORY_BYTES / WASM_PAGE_BYTES,
    });
    const wasmModule = await (compiling ??= compileQuickJs());
    const quickjs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory, wasmModule }));
    return new Isolate(quickjs.newContext(), program);
  }

  /** Runs a `Command`, given as JSON, and all that follows from it. After a failure the isolate must not be entered again. */
  enter(command: string): Outcome {
    this.#polls = 0;
    let outcome: Outcome;
    try {
      outcome = this.#run(command);
    } catch (error) {
      outcome = failureFrom(error);
    }
    return this.#polls > MAX_POLLS_PER_ENTRY ? BLOCKED : outcome;
  }

  #run(command: string): Outcome {
    const { runtime } = this.#context;
    this.#bridge ??= this.#context.unwrapResult(this.#context.evalCode(this.#program, 'service.js'));
    this.#send(this.#bridge, command);
    // An interrupt only rejects the promise that it hits, so the jobs are run in batches with the count checked between.
    while (runtime.hasPendingJob() && this.#polls <= MAX_POLLS_PER_ENTRY) {
      this.#context.unwrapResult(runtime.executePendingJobs(1000));
      this.#polls++;
    }
    const flushed = this.#send(this.#bridge, FLUSH);
    return flushed.length > MAX_OUTPUT_CHARS ? failureFrom('out of memory') : flushed;
  }

  #send(bridge: QuickJSHandle, command: string): string {
    const context = this.#context;
    return context
      .newString(command)
      .consume((argument) => context.unwrapResult(context.callFunction(bridge, context.undefined, argument)))
      .consume((answer) => context.getString(answer));
  }
}
