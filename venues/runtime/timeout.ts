import { createContext, Script } from 'node:vm';

const scope = createContext({ work: undefined });
const script = new Script('work()');

/** The work's result, or undefined if it was stopped. Each call starts a thread to watch the time, which costs about 0.3 ms. */
export function withTimeout<T>(timeoutMs: number, work: () => T): T | undefined {
  try {
    scope.work = work;
    return script.runInContext(scope, { timeout: timeoutMs }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return undefined;
  } finally {
    scope.work = undefined;
  }
}
