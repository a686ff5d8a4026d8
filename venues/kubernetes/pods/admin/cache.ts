import { unique } from '../../../../common/collections.ts';
import { ZONES } from '../../../application.ts';
import type { RuntimeDeps } from '../../../runtime/deps.ts';
import { CACHE_BASE_MB, MAX_ITEMS_READ, STORE_DEFAULTS } from '../../../stores/rules.ts';
import { COLUMN, type Gauge } from '../../../telemetry/metric-names.ts';
import type { StoreCommand, StoredItem, StoreSetting, StoreStatus } from '../../../venue.ts';
import { cacheKeyOf } from '../stores/redis.ts';
import { USERS_SPACE } from '../stores/sql.ts';
import { MI, RedisAdmin } from './redis.ts';

const KEYS_PER_SCAN = 1000;

interface KeyRange {
  service: string;
  prefix: string;
}

export class CacheAdmin extends RedisAdmin {
  #evictions = 0;

  constructor(deps: RuntimeDeps) {
    super(deps, 'cache');
  }

  override async setUp(): Promise<void> {
    await super.setUp();
    for (const [setting, value] of Object.entries(STORE_DEFAULTS.cache)) await this.set(setting, value);
    await this.occupy('archive', CACHE_BASE_MB);
  }

  override async apply(command: StoreCommand): Promise<void> {
    if (command.action !== 'evict') return await super.apply(command);
    for await (const keys of this.#scan(command)) await this.link.call('DEL', ...keys);
  }

  async read(range: KeyRange): Promise<StoredItem[]> {
    const keys: string[] = [];
    for await (const batch of this.#scan(range)) keys.push(...batch);
    const start = cacheKeyOf(range.service, USERS_SPACE, '').length;
    const entries = unique(keys)
      .sort()
      .slice(0, MAX_ITEMS_READ)
      .map(async (key) => {
        const [value, ttlMs] = await Promise.all([this.link.call('GET', key), this.link.call('PTTL', key)]);
        return typeof value === 'string' ? [{ key: key.slice(start), value, ttlMs: Number(ttlMs) }] : [];
      });
    return (await Promise.all(entries)).flat();
  }

  async maintain(): Promise<[Gauge, number][]> {
    const { usedMb, limitMb, evictions } = await this.info();
    for (const zone of ZONES) this.deps.metrics.of('cache')[zone].add(COLUMN.evictions, evictions - this.#evictions);
    this.#evictions = evictions;
    return [['memory_utilization', usedMb / limitMb], this.sessions.gauge()];
  }

  async usersEntry(service: string, key: string): Promise<string | undefined> {
    return ((await this.link.call('GET', cacheKeyOf(service, USERS_SPACE, key))) as string | null) ?? undefined;
  }

  protected async set(setting: string, value: StoreSetting): Promise<void> {
    const parameter =
      setting === 'maxmemory_mb' ? ['maxmemory', Number(value) * MI] : ['maxmemory-policy', String(value)];
    await this.link.call('CONFIG', 'SET', ...parameter);
  }

  protected async settings(): Promise<StoreStatus['settings']> {
    const { limitMb, policy } = await this.info();
    return { maxmemory_mb: limitMb, maxmemory_policy: policy };
  }

  /** The users' keys in the range, in batches that are not empty. A key may come twice. */
  async *#scan({ service, prefix }: KeyRange): AsyncGenerator<string[]> {
    const pattern = `${cacheKeyOf(service, USERS_SPACE, prefix).replace(/[*?[\]\\]/g, '\\$&')}*`;
    let cursor = '0';
    do {
      const reply = await this.link.call('SCAN', cursor, 'MATCH', pattern, 'COUNT', KEYS_PER_SCAN);
      const [next, keys] = reply as [string, string[]];
      if (keys.length > 0) yield keys;
      cursor = next;
    } while (cursor !== '0');
  }
}
