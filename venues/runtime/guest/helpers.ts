import type { assertModule } from './assert.ts';
import type { contextFactory } from './context.ts';
import type { describeError } from './describe-error.ts';
import type { measure } from './measure.ts';
import type { OpenList } from './open-list.ts';
import type { createRealm } from './realm.ts';
import type { statusError } from './status-error.ts';

/** The guest's functions that call no other. `parts.ts` explains why they are passed in and not imported. */
export interface GuestHelpers {
  assertModule: typeof assertModule;
  contextFactory: typeof contextFactory;
  createRealm: typeof createRealm;
  describeError: typeof describeError;
  measure: typeof measure;
  OpenList: typeof OpenList;
  statusError: typeof statusError;
}
