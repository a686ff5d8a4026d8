import { type ChildProcess, fork } from 'node:child_process';
import type { Attachment } from '../../agent-runtime/agent.ts';
import type { Confidences } from '../../agent-runtime/settings.ts';
import { builtPath } from '../../common/product.ts';
import type { Standing } from '../../scoring/standing.ts';
import type { Suspension } from '../run/suspension.ts';
import type { Headline } from './job.ts';

const STDERR_KEPT = 2000;

export interface Assignment {
  path: string;
  confidences: Confidences;
  /** Seal what there is, and play nothing. */
  cancel: boolean;
  /** Suspend the run once it has had this many invocations. */
  pauseAfter?: number | undefined;
}

export type ToChild =
  | { kind: 'start'; assignment: Assignment }
  | { kind: 'suspend' | 'end'; reason: string }
  | { kind: 'sealing'; allowed: boolean };

export type Ending =
  | { kind: 'sealed'; result: Headline | null }
  | { kind: 'suspended'; suspension: Suspension }
  /** It was played to its end, and was not allowed to seal. */
  | { kind: 'played' }
  | { kind: 'failed' | 'died'; error: string };

export type News =
  | { kind: 'standing'; standing: Standing }
  | { kind: 'note'; text: string }
  | { kind: 'attachment'; attachment: Attachment };

export type FromChild = News | { kind: 'may-seal' } | { kind: 'ending'; ending: Ending };

/** A run in a process of its own, which suspends the run if this process goes. */
export class RunProcess {
  /** Resolves once the process has gone. */
  readonly ended: Promise<Ending>;
  readonly #child: ChildProcess;

  constructor(assignment: Assignment, listener: { hear(news: News): void; maySeal(): boolean }) {
    // Detached, so that a terminal's Ctrl-C reaches only the parent, which decides.
    const child = fork(builtPath('orchestrator/jobs/run-child'), [assignment.path], {
      execArgv: [],
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let stderr = '';
    let ending: Ending | undefined;
    this.#child = child;
    child.stderr?.setEncoding('utf8').on('data', (piece: string) => (stderr = (stderr + piece).slice(-STDERR_KEPT)));
    child.on('message', (message: FromChild) => {
      if (message.kind === 'ending') ending = message.ending;
      else if (message.kind === 'may-seal') this.#send({ kind: 'sealing', allowed: listener.maySeal() });
      else listener.hear(message);
    });
    this.ended = new Promise((resolve) => {
      child.once('error', ({ message }) => resolve({ kind: 'died', error: message }));
      child.once('close', (code, signal) =>
        resolve(
          ending ?? { kind: 'died', error: `its process ended with ${signal ?? `exit code ${code}`} ${stderr}`.trim() },
        ),
      );
    });
    this.#send({ kind: 'start', assignment });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  suspend(reason: string): void {
    this.#send({ kind: 'suspend', reason });
  }

  /** What exists is sealed, marked incomplete. */
  end(reason: string): void {
    this.#send({ kind: 'end', reason });
  }

  #send(message: ToChild): void {
    // A process that has gone is heard of through `ended`.
    this.#child.send(message, () => undefined);
  }
}
