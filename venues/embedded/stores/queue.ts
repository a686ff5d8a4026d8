import { sum } from '../../../common/collections.ts';
import { suggest } from '../../../common/suggest.ts';
import type { Subscription } from '../../application.ts';
import { COLUMN } from '../../telemetry/metric-names.ts';
import { type StoreCommand, StoreCommandError, type StoreStatus } from '../../venue.ts';
import { type Hop, nextHop } from '../hop.ts';
import type { Mesh } from '../mesh.ts';
import type { Ground } from '../world.ts';
import { REDIS_WORDING } from './cache.ts';
import { type Reply, type Statement, StoreServer } from './server.ts';

const PUBLISH_MS = 2;
const PREFETCH = 4;
const ACK_TIMEOUT_MS = 3000;
const REDELIVER_AFTER_MS = 4000;
const MAX_DELIVERIES = 3;

const DEFAULTS = { max_length: 10_000, max_message_bytes: 65_536 };

interface Message {
  hop: Hop;
  body: string;
  publishedMs: number;
  deliveries: number;
}

interface Consumer extends Subscription {
  /** Every message that is not yet acknowledged, oldest first. */
  open: Set<Message>;
  ready: Message[];
  inFlight: number;
  deadLetters: number;
}

/** The queue: each message goes to each subscriber until it is acknowledged, or has failed three times. */
export class Queue extends StoreServer<typeof DEFAULTS> {
  protected readonly wording = REDIS_WORDING;
  readonly #mesh: Mesh;
  readonly #consumers: Consumer[];
  readonly #paused = new Set<string>();

  constructor(ground: Ground, mesh: Mesh) {
    super(ground, 'queue', DEFAULTS);
    this.#mesh = mesh;
    this.#consumers = ground.application.subscriptions.map((subscription) => ({
      ...subscription,
      open: new Set(),
      ready: [],
      inFlight: 0,
      deadLetters: 0,
    }));
  }

  override apply(command: StoreCommand): void {
    if (command.action !== 'pause' && command.action !== 'resume') return super.apply(command);
    const topics = [...new Set(this.#consumers.map(({ topic }) => topic))];
    if (!topics.includes(command.topic)) {
      throw new StoreCommandError(`queue has no topic ${command.topic}; ${suggest(command.topic, topics)}`);
    }
    this.#paused[command.action === 'pause' ? 'add' : 'delete'](command.topic);
    for (const consumer of this.#consumers) this.#pump(consumer);
  }

  override inspect(): StoreStatus {
    const topics = this.#consumers.map(({ topic, service, open, deadLetters }) => ({
      topic,
      consumer: service,
      paused: this.#paused.has(topic),
      depth: open.size,
      deadLetters,
    }));
    return { ...super.inspect(), topics };
  }

  override sample(): void {
    const nowMs = this.ground.clock.now();
    const oldestMs = Math.min(...this.#consumers.map(({ open }) => open.values().next().value?.publishedMs ?? nowMs));
    this.gauge('queue_depth', this.#depth());
    this.gauge('oldest_message_seconds', (nowMs - oldestMs) / 1000);
  }

  protected space(): { dataMb: number; limitMb: number } {
    return { dataMb: 8 + this.#depth() / 1024, limitMb: 256 };
  }

  protected run({ hop, operation: { name: topic, body } }: Statement, live: boolean, reply: Reply): void {
    const { clock } = this.ground;
    const limits = this.settingsFor(live);
    clock.after(PUBLISH_MS, () => {
      const consumers = this.#consumers.filter((consumer) => consumer.topic === topic);
      if (consumers.length === 0) return reply({ message: `ERR no such topic '${topic}'` });
      if (body.length > limits.max_message_bytes) {
        return reply({ message: 'ERR the message is longer than max_message_bytes', counter: 'rejected_writes' });
      }
      if (live && consumers.some(({ open }) => open.size >= limits.max_length)) {
        return reply({ message: `ERR topic '${topic}' has reached max_length`, counter: 'rejected_writes' });
      }
      consumers.forEach((consumer, index) => {
        const message = { hop: nextHop(hop, index, hop.zone, hop.span), body, publishedMs: clock.now(), deliveries: 0 };
        // A probe's message does not wait behind the users' backlog, and is not delivered twice.
        if (!hop.flow.probe) this.#enqueue(consumer, message);
        else if (!(live && this.#paused.has(topic))) this.#send(consumer, message, () => undefined);
      });
      reply('null');
    });
  }

  #depth(): number {
    return sum(this.#consumers.map(({ open }) => open.size));
  }

  #enqueue(consumer: Consumer, message: Message): void {
    consumer.open.add(message);
    consumer.ready.push(message);
    this.#pump(consumer);
  }

  #pump(consumer: Consumer): void {
    while (consumer.inFlight < PREFETCH && !this.#paused.has(consumer.topic)) {
      const message = consumer.ready.shift();
      if (!message) return;
      consumer.inFlight++;
      this.#send(consumer, message, (status) => {
        consumer.inFlight--;
        this.#settle(consumer, message, status);
        this.#pump(consumer);
      });
    }
  }

  #send({ service, route }: Consumer, message: Message, done: (status: number) => void): void {
    const { hop, body } = message;
    this.#mesh.send(nextHop(hop, message.deliveries++, hop.zone, hop.span), service, route, body, ACK_TIMEOUT_MS, done);
  }

  #settle(consumer: Consumer, message: Message, status: number): void {
    const series = this.ground.metrics.of(consumer.service)[message.hop.zone];
    series.add(COLUMN.messages);
    if (status === 200) return void consumer.open.delete(message);
    series.add(COLUMN.message_errors);
    if (message.deliveries < MAX_DELIVERIES) {
      this.count(message.hop, 'redeliveries');
      return void this.ground.clock.after(REDELIVER_AFTER_MS, () => this.#enqueue(consumer, message));
    }
    consumer.open.delete(message);
    consumer.deadLetters++;
    this.count(message.hop, 'dead_letters');
    this.log(
      'warn',
      `dead letter on ${consumer.topic}: ${consumer.service} answered ${status} ${MAX_DELIVERIES} times`,
    );
  }
}
