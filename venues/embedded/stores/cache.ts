import { drawAt } from '../../../common/random.ts';
import type { RuntimeDeps } from '../../runtime/deps.ts';
import type { Refusal } from '../../stores/refusal.ts';
import { CACHE_BASE_MB, MAX_TTL_MS, STORE_DEFAULTS } from '../../stores/rules.ts';
import type { StoreCommand } from '../../venue.ts';
import type { Dataset } from './dataset.ts';
import { QUOTA_BYTES, type Statement, StoreServer, type Wording } from './server.ts';

const COMMAND_MS = { least: 0.8, spread: 0.6 };

export const REDIS_WORDING: Wording = {
  expired: () => 'WRONGPASS invalid username-password pair or user is disabled',
  revoked: ({ service }) => `NOPERM User ${service} has no permissions to run this command`,
};

/** The cache, with Redis's limits. */
export class Cache extends StoreServer<typeof STORE_DEFAULTS.cache> {
  protected readonly wording = REDIS_WORDING;
  readonly #data: Dataset;
  #full = false;

  constructor(deps: RuntimeDeps, data: Dataset) {
    super(deps, 'cache', STORE_DEFAULTS.cache);
    this.#data = data;
  }

  override apply(command: StoreCommand): void {
    if (command.action === 'evict') {
      const entries = this.#data.cacheOf(command.service);
      for (const { key } of entries.list(command.prefix)) entries.put(key, undefined);
    } else super.apply(command);
    this.#full = this.utilization() >= 1;
  }

  override sample(): void {
    super.sample();
    this.gauge('memory_utilization', this.utilization());
  }

  protected space(): { dataMb: number; limitMb: number } {
    return {
      dataMb: CACHE_BASE_MB + Math.ceil(this.#data.bytesIn('cache') / 2 ** 20),
      limitMb: this.settings.maxmemory_mb,
    };
  }

  protected run(statement: Statement, live: boolean): void {
    const costMs = (COMMAND_MS.least + COMMAND_MS.spread * drawAt(statement.hop.key, 0)) * this.slowdown(live);
    this.deps.clock.after(costMs, this.#finish, statement);
  }

  readonly #finish = (statement: Statement): void =>
    this.reply(statement, this.#carryOut(statement, this.isLive(statement)));

  #carryOut({ service, hop, operation, data }: Statement, live: boolean): string | Refusal {
    const { kind, key, body, amount: ttlMs } = operation;
    const rows = data.cacheOf(service);
    if (kind === 'cache.get') return rows.get(key) ?? 'null';
    if (kind === 'cache.delete') {
      rows.put(key, undefined);
      return 'null';
    }
    if (!(ttlMs > 0)) return { message: "ERR invalid expire time in 'set' command" };
    const value = kind === 'cache.increment' ? String((Number(rows.get(key)) || 0) + 1) : body;
    const full = live && this.#full;
    if (rows.bytes > QUOTA_BYTES || (full && this.settings.maxmemory_policy === 'noeviction')) {
      return { message: "OOM command not allowed when used memory > 'maxmemory'", counter: 'rejected_writes' };
    }
    if (full) this.count(hop, 'evictions');
    rows.put(key, full ? undefined : value, Math.min(ttlMs, MAX_TTL_MS));
    return kind === 'cache.increment' ? value : 'null';
  }
}
