import type { Application } from '../application.ts';
import type { Engine } from './engine.ts';
import { nativeEngine } from './native.ts';
import { sandboxEngine } from './sandbox.ts';
import { NO_WALL_TIME_LIMIT } from './wall-time-limit.ts';

const sandboxed = sandboxEngine(NO_WALL_TIME_LIMIT);

/**
 * The engine for an application's own code, which no agent has edited. In the sandbox it has no limit of wall time,
 * since nothing would record a kill in a paired run or in admission.
 */
export function ownEngine(application: Pick<Application, 'sandboxed'>): Engine {
  return application.sandboxed ? sandboxed : nativeEngine;
}
