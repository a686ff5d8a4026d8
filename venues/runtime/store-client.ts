import type { Clock } from '../../common/clock.ts';
import type { Store } from '../application.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import type { Series } from '../telemetry/metrics.ts';
import type { Span } from '../telemetry/records.ts';
import { lookupError } from './addresses.ts';
import type { PodHost } from './container-deps.ts';
import type { RuntimeDeps } from './deps.ts';
import { answerAfter, closeSpan, type Hop, openSpan, type Receiver } from './hop.ts';
import { Pool } from './pool.ts';
import type { Operation } from './protocol.ts';
import { type PlatformSettings } from './settings.ts';
import type { Session } from './store-access.ts';

const CONNECTION_WAIT_MS = 1000;

interface Columns {
  sent: number;
  failed: number;
  ms: number | undefined;
}

const CLIENT_COLUMNS: Record<Store, Columns> = {
  db: { sent: COLUMN.db_queries, failed: COLUMN.db_errors, ms: COLUMN.db_ms },
  cache: { sent: COLUMN.cache_operations, failed: COLUMN.cache_errors, ms: COLUMN.cache_ms },
  queue: { sent: COLUMN.publishes, failed: COLUMN.publish_errors, ms: undefined },
};

export function storeOf({ kind }: Operation): Store {
  return kind === 'publish' ? 'queue' : kind.startsWith('db') ? 'db' : 'cache';
}

/** One container's connections to the stores. A transaction keeps its connection until it ends, or the process does. */
export class StoreClient {
  readonly pool: Pool;
  readonly #world: RuntimeDeps;
  readonly #service: string;
  readonly #platform: PlatformSettings;
  readonly #pod: PodHost;
  readonly #transactions = new Map<number, Session>();

  constructor(world: RuntimeDeps, service: string, platform: PlatformSettings, pod: PodHost) {
    this.pool = new Pool(world.clock, platform.poolSize);
    this.#world = world;
    this.#service = service;
    this.#platform = platform;
    this.#pod = pod;
  }

  perform(hop: Hop, operation: Operation, caller: Receiver): void {
    const { clock, metrics } = this.#world;
    const store = storeOf(operation);
    const series = hop.flow.probe ? undefined : metrics.in(this.#service, hop.zone);
    const span = hop.trace && openSpan(hop, store, hop.zone, `${operation.kind} ${operation.name}`, clock.now());
    const call = new StoreCall(clock, store, series, span, caller);

    const address = this.#platform.stores.get(store);
    const error = address
      ? lookupError(address, address.host === store, this.#pod.conditions)
      : `no setting named ${store}.address`;
    if (error) answerAfter(clock, 1, call, 500, error);
    else if (store !== 'db') this.#pod.stores.execute(hop, operation, call);
    else if (operation.amount !== 0) this.#inTransaction(hop, operation, call);
    else if (this.pool.tryAcquire(hop.flow.probe?.skipsQueues)) this.#connected(hop, operation, call);
    else this.#awaitConnection(hop, operation, call);
  }

  close(): void {
    for (const transaction of this.#transactions.values()) transaction.close();
    this.#transactions.clear();
  }

  #awaitConnection(hop: Hop, operation: Operation, call: StoreCall): void {
    const timedOut = (): void => {
      if (!hop.flow.probe) this.#world.metrics.in(this.#service, hop.zone).add(COLUMN.db_pool_timeouts);
      call.receive(500, 'timeout exceeded when trying to connect: every connection in the pool is in use');
    };
    this.pool.wait(CONNECTION_WAIT_MS, () => this.#connected(hop, operation, call), timedOut);
  }

  #connected(hop: Hop, operation: Operation, call: StoreCall): void {
    if (operation.kind === 'db.begin') return this.#begin(hop, operation, call);
    call.borrowedFrom = this.pool;
    this.#pod.stores.execute(hop, operation, call);
  }

  #begin(hop: Hop, operation: Operation, call: StoreCall): void {
    const transaction = this.#pod.stores.session(hop);
    this.#transactions.set(operation.id, transaction);
    const receive = (status: number, body: string): void => {
      if (status !== 200) this.#end(operation.id, transaction);
      call.receive(status, body);
    };
    transaction.execute(hop, operation, { receive });
  }

  #inTransaction(hop: Hop, operation: Operation, call: StoreCall): void {
    const { clock } = this.#world;
    const { kind, amount: id } = operation;
    const transaction = this.#transactions.get(id);
    if (!transaction && kind === 'db.rollback') return answerAfter(clock, 0, call, 200, 'null');
    if (!transaction) return answerAfter(clock, 0, call, 500, 'the transaction has ended');
    if (kind !== 'db.commit' && kind !== 'db.rollback') return transaction.execute(hop, operation, call);
    this.#transactions.delete(id);
    const receive = (status: number, body: string): void => {
      this.#end(id, transaction);
      call.receive(status, body);
    };
    transaction.execute(hop, operation, { receive });
  }

  #end(id: number, transaction: Session): void {
    this.#transactions.delete(id);
    transaction.close();
    this.pool.release();
  }
}

/** One operation on a store, as its client counts and traces it. */
class StoreCall implements Receiver {
  /** The pool that gets its connection back, if the operation has one to itself. */
  borrowedFrom: Pool | undefined;
  readonly #clock: Clock;
  readonly #store: Store;
  readonly #series: Series | undefined;
  readonly #span: Span | undefined;
  readonly #caller: Receiver;
  readonly #startMs: number;

  constructor(clock: Clock, store: Store, series: Series | undefined, span: Span | undefined, caller: Receiver) {
    this.#clock = clock;
    this.#store = store;
    this.#series = series;
    this.#span = span;
    this.#caller = caller;
    this.#startMs = clock.now();
  }

  receive(status: number, body: string): void {
    this.borrowedFrom?.release();
    const nowMs = this.#clock.now();
    if (this.#series) {
      const { sent, failed, ms } = CLIENT_COLUMNS[this.#store];
      this.#series.add(sent);
      if (ms !== undefined) this.#series.add(ms, nowMs - this.#startMs);
      if (status !== 200) this.#series.add(failed);
    }
    closeSpan(this.#span, nowMs, status, body);
    this.#caller.receive(status, body);
  }
}
