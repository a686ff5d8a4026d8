import type { Journey } from '../../../venues/application.ts';
import { blockedUpload, publishVideo, reachFollowers } from './creating.ts';
import { discuss, followAndLeave } from './talking.ts';
import { browse, tuneIn, watch } from './watching.ts';

export const JOURNEYS: readonly Journey[] = [
  publishVideo,
  reachFollowers,
  blockedUpload,
  browse,
  watch,
  tuneIn,
  discuss,
  followAndLeave,
];
