import { obtain } from '../common/collections.ts';
import { editsAny } from './declarations.ts';
import type { Edit } from './edits.ts';
import { type Change, isSame } from './library.ts';

/** What harmless commits must leave alone in a service. */
export interface Reserved {
  settings?: readonly string[];
  /** The edits of each revert that must still apply after the harmless commits. */
  reverts?: readonly (readonly Edit[])[];
  /** Changes that are not shipped, reverted or built on, and whose flags are not switched. */
  changes?: readonly Change[];
  /** Functions that no commit edits, as `editedFunctions` names them. */
  functions?: readonly string[];
  /** Changes that are kept out, whatever they edit. */
  excluded?: readonly Change[];
}

export function combined(parts: readonly (Reserved | undefined)[]): Required<Reserved> {
  return {
    settings: parts.flatMap((part) => part?.settings ?? []),
    reverts: parts.flatMap((part) => part?.reverts ?? []),
    changes: parts.flatMap((part) => part?.changes ?? []),
    functions: parts.flatMap((part) => part?.functions ?? []),
    excluded: parts.flatMap((part) => part?.excluded ?? []),
  };
}

/** Whether the change could hide the defect that the reservation is for. */
export function keepsOut({ functions = [], excluded = [] }: Reserved, change: Change): boolean {
  return excluded.some((each) => isSame(each, change)) || editsAny(change, functions);
}

/** What is reserved in each service at present. No tool shows it. */
export class Reservations {
  readonly #byService = new Map<string, Set<{ reserved: Reserved }>>();

  /** Returns a function that ends the reservation. */
  add(service: string, reserved: Reserved): () => void {
    const entries = obtain(this.#byService, service, () => new Set());
    const entry = { reserved };
    entries.add(entry);
    return () => void entries.delete(entry);
  }

  in(service: string): Required<Reserved> {
    return combined([...(this.#byService.get(service) ?? [])].map(({ reserved }) => reserved));
  }
}
