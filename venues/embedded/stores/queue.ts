import type { RuntimeDeps } from '../../runtime/deps.ts';
import { nextHop } from '../../runtime/hop.ts';
import type { Mesh } from '../../runtime/mesh.ts';
import { Deliveries } from '../../stores/deliveries.ts';
import type { Refusal } from '../../stores/refusal.ts';
import { STORE_DEFAULTS } from '../../stores/rules.ts';
import type { StoreCommand, StoreStatus } from '../../venue.ts';
import { REDIS_WORDING } from './cache.ts';
import { type Statement, StoreServer } from './server.ts';

const PUBLISH_MS = 2;

/** The queue: its limits on what is published. */
export class Queue extends StoreServer<typeof STORE_DEFAULTS.queue> {
  protected readonly wording = REDIS_WORDING;
  readonly deliveries: Deliveries;

  constructor(deps: RuntimeDeps, mesh: Mesh) {
    super(deps, 'queue', STORE_DEFAULTS.queue);
    this.deliveries = new Deliveries(deps, mesh, (message) => this.log('warn', message));
  }

  override apply(command: StoreCommand): void {
    if ('topic' in command) this.deliveries.apply(command);
    else super.apply(command);
  }

  override inspect(): StoreStatus {
    return { ...super.inspect(), topics: this.deliveries.topics() };
  }

  override sample(): void {
    this.deliveries.sample();
  }

  protected space(): { dataMb: number; limitMb: number } {
    return { dataMb: 8 + this.deliveries.depth() / 1024, limitMb: 256 };
  }

  protected run(statement: Statement, live: boolean): void {
    this.deps.clock.after(PUBLISH_MS, () => this.reply(statement, this.#publish(statement, live)));
  }

  #publish({ hop, operation: { name: topic, body } }: Statement, live: boolean): string | Refusal {
    const limits = this.settingsFor(live);
    const subscriptions = this.deps.application.subscriptions.filter((each) => each.topic === topic);
    if (subscriptions.length === 0) return { message: `ERR no such topic '${topic}'` };
    if (body.length > limits.max_message_bytes)
      return { message: 'ERR the message is longer than max_message_bytes', counter: 'rejected_writes' };
    if (live && subscriptions.some((each) => this.deliveries.depth(each) >= limits.max_length))
      return { message: `ERR topic '${topic}' has reached max_length`, counter: 'rejected_writes' };
    subscriptions.forEach((each, index) => this.deliveries.accept(each, nextHop(hop, index, hop.zone, hop.span), body));
    return 'null';
  }
}
