import { assertModule } from './assert.ts';
import { bridge } from './bridge.ts';
import { contextFactory } from './context.ts';
import { describeError } from './describe-error.ts';
import { measure } from './measure.ts';
import { OpenList } from './open-list.ts';
import { createRealm } from './realm.ts';
import { runTests } from './run-tests.ts';
import { serve } from './serve.ts';
import { statusError } from './status-error.ts';

/**
 * The code that runs beside a service, in whichever engine. The sandbox gets these functions as text, so each may use
 * only its arguments and the language's own globals, and reaches the others through this object.
 */
export const GUEST_PARTS = {
  assertModule,
  bridge,
  contextFactory,
  createRealm,
  describeError,
  measure,
  OpenList,
  runTests,
  serve,
  statusError,
};
