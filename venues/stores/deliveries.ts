import { sum } from '../../common/collections.ts';
import { must } from '../../common/errors.ts';
import { deriveKey } from '../../common/random.ts';
import { type Subscription, ZONES } from '../application.ts';
import type { RuntimeDeps } from '../runtime/deps.ts';
import { firstHop, type Hop, isLive, nextHop, type Receiver } from '../runtime/hop.ts';
import type { Mesh } from '../runtime/mesh.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import type { StoreCommand, StoredItem, StoreStatus } from '../venue.ts';
import { MAX_ITEMS_READ } from './rules.ts';

const PREFETCH = 4;
const ACK_TIMEOUT_MS = 3000;
const REDELIVER_AFTER_MS = 4000;
const MAX_DELIVERIES = 3;
const ANSWER_KEPT_CHARS = 300;

interface Message {
  hop: Hop;
  body: string;
  publishedMs: number;
  deliveries: number;
  closed: (() => void) | undefined;
}

interface DeadLetter extends Pick<Message, 'hop' | 'body'> {
  number: number;
  failure: NonNullable<StoredItem['failure']>;
}

type ConsumerName = Pick<Subscription, 'topic' | 'service'>;

interface Consumer extends Subscription {
  /** Every message that is not yet acknowledged, oldest first. */
  open: Set<Message>;
  ready: Message[];
  inFlight: number;
  /** The latest `MAX_ITEMS_READ` of the messages that were given up, oldest first. */
  deadLetters: DeadLetter[];
}

/** Takes each message to its subscriber until it is acknowledged, or has failed three times. */
export class Deliveries {
  readonly #deps: RuntimeDeps;
  readonly #mesh: Mesh;
  readonly #warn: (message: string) => void;
  readonly #consumers: ReadonlyMap<Subscription, Consumer>;
  readonly #paused = new Set<string>();
  #givenUp = 0;

  constructor(deps: RuntimeDeps, mesh: Mesh, warn: (message: string) => void) {
    this.#deps = deps;
    this.#mesh = mesh;
    this.#warn = warn;
    this.#consumers = new Map(
      deps.application.subscriptions.map((subscription) => [
        subscription,
        { ...subscription, open: new Set(), ready: [], inFlight: 0, deadLetters: [] },
      ]),
    );
  }

  /** `closed` is called once nothing more will be done with the message. */
  accept(subscription: Subscription, hop: Hop, body: string, closed?: () => void): void {
    const consumer = must(this.#consumers.get(subscription), 'subscription');
    const message = { hop, body, publishedMs: this.#deps.clock.now(), deliveries: 0, closed };
    if (!hop.flow.probe) return this.#enqueue(consumer, message);
    // A probe's message does not wait behind the users' backlog, and is not delivered twice.
    closed?.();
    if (!(isLive(hop.flow, 'queue') && this.#paused.has(consumer.topic)))
      this.#send(consumer, message, () => undefined);
  }

  /** The command has passed `checkCommand`. */
  apply(command: StoreCommand & { topic: string }): void {
    if (command.action === 'redrive') return this.#redrive(this.#consumerNamed(command));
    this.#paused[command.action === 'pause' ? 'add' : 'delete'](command.topic);
    for (const consumer of this.#consumers.values()) this.#pump(consumer);
  }

  deadLetters(name: ConsumerName): StoredItem[] {
    return this.#consumerNamed(name).deadLetters.map(({ number, body, failure }) => ({
      key: `m${number}`,
      value: body,
      failure,
    }));
  }

  /** How many messages are open, for one subscription or for all. */
  depth(subscription?: Subscription): number {
    if (subscription) return this.#consumers.get(subscription)?.open.size ?? 0;
    return sum([...this.#consumers.values()].map(({ open }) => open.size));
  }

  topics(): NonNullable<StoreStatus['topics']> {
    return [...this.#consumers.values()].map(({ topic, service, open, deadLetters }) => ({
      topic,
      consumer: service,
      paused: this.#paused.has(topic),
      depth: open.size,
      deadLetters: deadLetters.length,
    }));
  }

  sample(): void {
    const nowMs = this.#deps.clock.now();
    const published = [...this.#consumers.values()].map(({ open }) => open.values().next().value?.publishedMs ?? nowMs);
    for (const zone of ZONES) {
      const series = this.#deps.metrics.of('queue')[zone];
      series.raise('queue_depth', this.depth());
      series.raise('oldest_message_seconds', (nowMs - Math.min(...published)) / 1000);
    }
  }

  #consumerNamed({ topic, service }: ConsumerName): Consumer {
    const consumers = [...this.#consumers.values()];
    return must(
      consumers.find((each) => each.topic === topic && each.service === service),
      'consumer',
    );
  }

  #redrive(consumer: Consumer): void {
    const publishedMs = this.#deps.clock.now();
    for (const { hop, body } of consumer.deadLetters.splice(0))
      this.#enqueue(consumer, { hop, body, publishedMs, deliveries: 0, closed: undefined });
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
      this.#send(consumer, message, (status, answer) => {
        consumer.inFlight--;
        this.#settle(consumer, message, status, answer);
        this.#pump(consumer);
      });
    }
  }

  #send({ service, route }: Consumer, message: Message, receive: Receiver['receive']): void {
    const { hop, body } = message;
    this.#mesh.send(nextHop(hop, message.deliveries++, hop.zone, hop.span), service, route, body, ACK_TIMEOUT_MS, {
      receive,
    });
  }

  #close(consumer: Consumer, message: Message): void {
    consumer.open.delete(message);
    message.closed?.();
  }

  #settle(consumer: Consumer, message: Message, status: number, answer: string): void {
    const series = this.#deps.metrics.of(consumer.service)[message.hop.zone];
    series.add(COLUMN.messages);
    const queue = this.#deps.metrics.of('queue')[message.hop.zone];
    if (status === 200) return this.#close(consumer, message);
    series.add(COLUMN.message_errors);
    if (message.deliveries < MAX_DELIVERIES) {
      queue.add(COLUMN.redeliveries);
      return void this.#deps.clock.after(REDELIVER_AFTER_MS, () => this.#enqueue(consumer, message));
    }
    this.#close(consumer, message);
    // The journey that published it is over, so a redriven message starts a flow of its own, with no trace.
    consumer.deadLetters.push({
      number: ++this.#givenUp,
      hop: firstHop({ probe: undefined, calls: 0 }, deriveKey(message.hop.key, MAX_DELIVERIES), message.hop.zone),
      body: message.body,
      failure: { atMs: this.#deps.clock.now(), status, body: answer.slice(0, ANSWER_KEPT_CHARS) },
    });
    if (consumer.deadLetters.length > MAX_ITEMS_READ) consumer.deadLetters.shift();
    queue.add(COLUMN.dead_letters);
    this.#warn(`dead letter on ${consumer.topic}: ${consumer.service} answered ${status} ${MAX_DELIVERIES} times`);
  }
}
