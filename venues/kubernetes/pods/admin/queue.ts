import { must } from '../../../../common/errors.ts';
import type { RuntimeDeps } from '../../../runtime/deps.ts';
import type { Hop } from '../../../runtime/hop.ts';
import type { Mesh } from '../../../runtime/mesh.ts';
import { Deliveries } from '../../../stores/deliveries.ts';
import { STORE_DEFAULTS } from '../../../stores/rules.ts';
import type { Gauge } from '../../../telemetry/metric-names.ts';
import type { StoreCommand, StoreSetting, StoreStatus } from '../../../venue.ts';
import type { WireHop } from '../protocol.ts';
import { QUEUE_SETTINGS, streamOf } from '../stores/redis.ts';
import { adminLink, RedisAdmin } from './redis.ts';

type Entries = [stream: string, entries: [id: string, fields: ['hop', string, 'body', string]][]][];

/** Administers the queue and delivers its messages. A message stays in its stream until it is acknowledged or given up. */
export class QueueAdmin extends RedisAdmin {
  readonly deliveries: Deliveries;
  readonly #hopFrom: (wireHop: WireHop) => Hop;

  constructor(deps: RuntimeDeps, mesh: Mesh, hopFrom: (wireHop: WireHop) => Hop) {
    super(deps, 'queue');
    this.deliveries = new Deliveries(deps, mesh, (message) => this.#log(message));
    this.#hopFrom = hopFrom;
  }

  override async setUp(): Promise<void> {
    await super.setUp();
    for (const [setting, value] of Object.entries(STORE_DEFAULTS.queue)) await this.set(setting, value);
    if (this.deps.application.subscriptions.length > 0) this.deps.clock.spawn(() => this.#read());
  }

  override async apply(command: StoreCommand): Promise<void> {
    if ('topic' in command) this.deliveries.apply(command);
    else await super.apply(command);
  }

  override async inspect(): Promise<StoreStatus> {
    return { ...(await super.inspect()), topics: this.deliveries.topics() };
  }

  async maintain(): Promise<[Gauge, number][]> {
    return [];
  }

  protected async set(setting: string, value: StoreSetting): Promise<void> {
    await this.link.call('HSET', QUEUE_SETTINGS, setting, String(value));
  }

  protected async settings(): Promise<StoreStatus['settings']> {
    const names = Object.keys(STORE_DEFAULTS.queue);
    const values = (await this.link.call('HMGET', QUEUE_SETTINGS, ...names)) as string[];
    return Object.fromEntries(names.map((name, index) => [name, Number(values[index])]));
  }

  #log(message: string): void {
    this.deps.clock.spawn(() => this.link.call('EVAL', 'redis.log(redis.LOG_WARNING, ARGV[1])', 0, message));
  }

  async #read(): Promise<never> {
    const { clock, application } = this.deps;
    const link = adminLink('queue');
    const cursors = new Map(
      application.subscriptions.map((subscription) => [streamOf(subscription), { subscription, id: '0' }]),
    );
    for (;;) {
      const ids = [...cursors.values()].map(({ id }) => id);
      for (const [stream, entries] of (await link.call(
        'XREAD',
        'BLOCK',
        0,
        'STREAMS',
        ...cursors.keys(),
        ...ids,
      )) as Entries) {
        const cursor = must(cursors.get(stream), 'stream');
        for (const [id, [, hop, , body]] of entries) {
          cursor.id = id;
          const remove = (): void => clock.spawn(() => this.link.call('XDEL', stream, id));
          this.deliveries.accept(cursor.subscription, this.#hopFrom(JSON.parse(hop) as WireHop), body, remove);
        }
      }
    }
  }
}
