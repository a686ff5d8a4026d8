import { messageOf } from '../../../common/errors.ts';

/** The result of checking one requirement of a run. If it is not met, `detail` says what to do. */
export interface Check {
  need:
    | 'connection'
    | 'permissions'
    | 'zones'
    | 'capacity'
    | 'images'
    | 'pod-proxy'
    | 'speed'
    | 'opt-in'
    | 'workloads'
    | 'controllers'
    | 'prometheus';
  ok: boolean;
  /** The run may go ahead, but the user should read `detail`. */
  warning?: true;
  detail: string;
}

export type Finding = Omit<Check, 'need'>;

export class Checks {
  readonly all: Check[] = [];
  readonly #signal: AbortSignal | undefined;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** A check that throws has failed. */
  async passes(need: Check['need'], check: () => Promise<Finding>): Promise<boolean> {
    const finding = await check().catch((error: unknown) => ({ ok: false, detail: messageOf(error) }));
    this.#signal?.throwIfAborted();
    this.all.push({ need, ...finding });
    return finding.ok;
  }
}
