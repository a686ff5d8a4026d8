import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from '../../common/errors.ts';
import { PRODUCT_VERSION } from '../../common/product.ts';
import { type Trial, trialSchema } from './trial.ts';

/** The trials made on one cluster, a line for each as it ends, so that validation resumes where it stopped. */
export class TrialRecord {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  static in(folder: string, app: string, context: string): TrialRecord {
    return new TrialRecord(join(folder, `trials-${app}-${encodeURIComponent(context)}-${PRODUCT_VERSION}.jsonl`));
  }

  /** Each fault's latest trial. A line that a crash cut short is a trial that did not end. */
  read(): Map<string, Trial> {
    const lines = existsSync(this.path) ? readFileSync(this.path, 'utf8').split('\n') : [];
    const trials = lines.flatMap((line) => {
      try {
        return trialSchema.parse(JSON.parse(line));
      } catch {
        return [];
      }
    });
    return new Map(trials.map((trial) => [trial.id, trial]));
  }

  /** Fails now if nothing can be added, and ends a line that was cut short. */
  open(): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      appendFileSync(this.path, existsSync(this.path) && /[^\n]$/.test(readFileSync(this.path, 'utf8')) ? '\n' : '');
    } catch (error) {
      throw new InputError(`cannot write ${this.path} (${messageOf(error)}); choose another folder with --out`);
    }
  }

  add(trial: Trial): void {
    appendFileSync(this.path, `${JSON.stringify(trial)}\n`);
  }
}
