import { opener } from '../../journey-kit.ts';
import type { Api } from '../services/api.js';

export const open = opener<Api['edge']>(500);

/** How long people give the workers before they look for the result: of one event, and of an upload's whole chain. */
export const EVENT_WAIT_MS = 900;
export const PROCESSING_MS = 1600;
export const THINK_MS = 200;
