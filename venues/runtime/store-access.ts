import type { Hop, Receiver } from './hop.ts';
import type { Operation } from './protocol.ts';

/** How one service's operations reach the stores. The caller never gets its answer before `execute` has returned. */
export interface StoreAccess {
  execute(this: void, hop: Hop, operation: Operation, caller: Receiver): void;
  /** A database connection for one transaction. Its first operation is `db.begin`. */
  session(hop: Hop): Session;
}

export interface Session extends Pick<StoreAccess, 'execute'> {
  /** Rolls back whatever has not been committed. */
  close(): void;
}
