import { Ring, round, sum } from '../../../common/collections.ts';
import { type Store, ZONES } from '../../application.ts';
import type { RuntimeDeps } from '../../runtime/deps.ts';
import { type Hop, isLive, type Receiver } from '../../runtime/hop.ts';
import type { Operation } from '../../runtime/protocol.ts';
import { countOperation, type Refusal } from '../../stores/refusal.ts';
import { rolesOf } from '../../stores/rules.ts';
import { COLUMN, type Counter, type Gauge } from '../../telemetry/metric-names.ts';
import type { LogLine } from '../../telemetry/records.ts';
import {
  type ForeignSession,
  type StoreCommand,
  StoreCommandError,
  type StoreSetting,
  type StoreStatus,
} from '../../venue.ts';
import type { Dataset } from './dataset.ts';
import type { Transaction } from './transaction.ts';

const LOG_LINES = 400;
/** What one service may keep in one table, or in the cache, so that it cannot fill a store for the others. */
export const QUOTA_BYTES = 32 * 2 ** 20;

export interface Statement {
  service: string;
  hop: Hop;
  operation: Operation;
  data: Dataset;
  transaction: Transaction | undefined;
  caller: Receiver;
  startMs: number;
}

/** A store's messages for the errors that all stores have. */
export interface Wording {
  expired(service: string): string;
  revoked(statement: Statement): string;
}

/**
 * What the database, the cache and the queue have in common: logins, grants, settings, space, foreign sessions and
 * telemetry. A probe of another target meets the store with its defaults and none of its troubles.
 */
export abstract class StoreServer<Settings extends Record<string, StoreSetting>> {
  readonly logs = new Ring<LogLine>(LOG_LINES);
  protected readonly deps: RuntimeDeps;
  protected readonly settings: Settings;
  protected readonly sessions = new Map<number, ForeignSession & { openedMs: number }>();
  readonly #name: Store;
  readonly #defaults: Settings;
  readonly #revoked = new Set<string>();
  readonly #expired = new Set<string>();
  #temporaryMb = 0;

  constructor(deps: RuntimeDeps, name: Store, defaults: Settings) {
    this.deps = deps;
    this.settings = { ...defaults };
    this.#name = name;
    this.#defaults = defaults;
  }

  protected abstract readonly wording: Wording;
  protected abstract space(): { dataMb: number; limitMb: number };
  /** Carries out a statement, and replies from a timer. */
  protected abstract run(statement: Statement, live: boolean): void;

  execute(statement: Statement): void {
    const { service } = statement;
    const live = this.isLive(statement);
    if (live && this.#expired.has(service)) {
      this.refuseAfter(1, statement, { message: this.wording.expired(service), counter: 'auth_failures' });
    } else if (live && this.#revoked.has(service) && this.needsGrant(statement)) {
      this.refuseAfter(1, statement, { message: this.wording.revoked(statement), counter: 'permission_denials' });
    } else {
      this.run(statement, live);
    }
  }

  /** The command has passed `checkCommand`. */
  apply(command: StoreCommand): void {
    switch (command.action) {
      case 'grant':
        return void this.#revoked.delete(command.service);
      case 'revoke':
        return void this.#revoked.add(command.service);
      case 'renew_credential':
        return void this.#expired.delete(command.service);
      case 'expire_credential':
        return void this.#expired.add(command.service);
      case 'set':
        Object.assign(this.settings, { [command.setting]: command.value });
        return this.log('info', `parameter "${command.setting}" changed to "${command.value}"`);
      case 'open_session':
        return void this.sessions.set(command.session.id, { ...command.session, openedMs: this.deps.clock.now() });
      case 'terminate_session':
        if (this.sessions.delete(command.session)) return;
        throw new StoreCommandError(`${this.#name} has no session ${command.session}`);
      case 'fill':
        this.#temporaryMb = Math.max(0, command.share * this.space().limitMb - this.space().dataMb);
        return;
      case 'reclaim_space':
        this.#temporaryMb = 0;
        return;
      default:
        throw new StoreCommandError(`${this.#name} cannot ${command.action}`);
    }
  }

  inspect(): StoreStatus {
    const { dataMb, limitMb } = this.space();
    return {
      settings: { ...this.settings },
      space: { usedMb: round(dataMb + this.#temporaryMb, 1), temporaryMb: round(this.#temporaryMb, 1), limitMb },
      roles: rolesOf(this.deps.application, this.#name).map((service) => ({
        service,
        granted: !this.#revoked.has(service),
        credential: this.#expired.has(service) ? 'expired' : 'valid',
      })),
      sessions: [...this.sessions.values()].map((session) => ({
        id: session.id,
        client: session.client,
        statement: session.statement,
        ageMs: this.deps.clock.now() - session.openedMs,
        blocking: this.blockedBy(session),
      })),
    };
  }

  sample(): void {
    const openedMs = Math.min(...[...this.sessions.values()].map((session) => session.openedMs));
    this.gauge('oldest_session_seconds', (this.deps.clock.now() - openedMs) / 1000);
  }

  protected isLive({ hop }: Statement): boolean {
    return isLive(hop.flow, this.#name);
  }

  /** Counts a statement, and gives its caller the result. */
  protected reply({ service, hop, caller, startMs }: Statement, result: string | Refusal): void {
    countOperation(this.deps, this.#name, hop, this.deps.clock.now() - startMs, result);
    if (typeof result === 'string') return caller.receive(200, result);
    if (!hop.flow.probe) this.log('error', `user=${service} ${result.message}`);
    caller.receive(500, result.message);
  }

  protected refuseAfter(delayMs: number, statement: Statement, refusal: Refusal): void {
    this.deps.clock.after(delayMs, () => this.reply(statement, refusal));
  }

  protected needsGrant(_statement: Statement): boolean {
    return true;
  }

  protected blockedBy(_session: ForeignSession): number {
    return 0;
  }

  protected settingsFor(live: boolean): Settings {
    return live ? this.settings : this.#defaults;
  }

  /** How many times longer everything takes, with foreign sessions using their share of the store. */
  protected slowdown(live: boolean): number {
    if (!live || this.sessions.size === 0) return 1;
    return 1 / Math.max(0.002, 1 - sum([...this.sessions.values()].map(({ load = 0 }) => load)));
  }

  protected utilization(): number {
    const { dataMb, limitMb } = this.space();
    return (dataMb + this.#temporaryMb) / limitMb;
  }

  /** A store serves both zones, so its gauges show in both. */
  protected gauge(gauge: Gauge, value: number): void {
    for (const zone of ZONES) this.deps.metrics.of(this.#name)[zone].raise(gauge, value);
  }

  protected count({ flow, zone }: Hop, counter: Counter): void {
    if (!flow.probe) this.deps.metrics.of(this.#name)[zone].add(COLUMN[counter]);
  }

  protected log(level: LogLine['level'], message: string): void {
    this.logs.push({ atMs: this.deps.clock.now(), pod: `${this.#name}-0`, level, message });
  }
}
