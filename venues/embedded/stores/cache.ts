import { drawAt } from '../../../common/random.ts';
import { type StoreCommand, StoreCommandError } from '../../venue.ts';
import type { Ground } from '../world.ts';
import type { Dataset } from './dataset.ts';
import { QUOTA_BYTES, type Refusal, type Reply, type Statement, StoreServer, type Wording } from './server.ts';

const BASE_MB = 48;
const COMMAND_MS = { least: 0.8, spread: 0.6 };
const LONGEST_TTL_MS = 3_600_000;
const POLICIES = ['noeviction', 'allkeys-lru'];

const DEFAULTS = { maxmemory_mb: 128, maxmemory_policy: 'noeviction' };

export const REDIS_WORDING: Wording = {
  expired: () => 'WRONGPASS invalid username-password pair or user is disabled',
  revoked: ({ service }) => `NOPERM User ${service} has no permissions to run this command`,
};

/** The cache, with Redis's limits. */
export class Cache extends StoreServer<typeof DEFAULTS> {
  protected readonly wording = REDIS_WORDING;
  readonly #data: Dataset;
  #full = false;

  constructor(ground: Ground, data: Dataset) {
    super(ground, 'cache', DEFAULTS);
    this.#data = data;
  }

  override apply(command: StoreCommand): void {
    if (
      command.action === 'set' &&
      command.setting === 'maxmemory_policy' &&
      !POLICIES.includes(String(command.value))
    ) {
      throw new StoreCommandError(`maxmemory_policy must be ${POLICIES.join(' or ')}`);
    }
    super.apply(command);
    this.#full = this.utilization() >= 1;
  }

  override sample(): void {
    super.sample();
    this.gauge('memory_utilization', this.utilization());
  }

  protected space(): { dataMb: number; limitMb: number } {
    return { dataMb: BASE_MB + Math.ceil(this.#data.bytesIn('cache') / 2 ** 20), limitMb: this.settings.maxmemory_mb };
  }

  protected run(statement: Statement, live: boolean, reply: Reply): void {
    const costMs = (COMMAND_MS.least + COMMAND_MS.spread * drawAt(statement.hop.key, 0)) * this.slowdown(live);
    this.ground.clock.after(costMs, () => reply(this.#carryOut(statement, live)));
  }

  #carryOut({ service, hop, operation }: Statement, live: boolean): string | Refusal {
    const { kind, key, body, amount: ttlMs } = operation;
    const rows = hop.flow.data.cacheOf(service);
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
    rows.put(key, full ? undefined : value, Math.min(ttlMs, LONGEST_TTL_MS));
    return kind === 'cache.increment' ? value : 'null';
  }
}
