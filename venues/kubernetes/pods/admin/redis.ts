import { round } from '../../../../common/collections.ts';
import type { RuntimeDeps } from '../../../runtime/deps.ts';
import { STORE_PORTS } from '../../../runtime/settings.ts';
import { rolesOf } from '../../../stores/rules.ts';
import type { Gauge } from '../../../telemetry/metric-names.ts';
import type { ForeignSession, StoreCommand, StoreSetting, StoreStatus } from '../../../venue.ts';
import { variable } from '../environment.ts';
import { RedisLink } from '../stores/redis.ts';
import { ForeignSessions, type StoreAdmin } from './admin.ts';

export const MI = 2 ** 20;
const CLIENT_COMMANDS = ['+get', '+set', '+del', '+eval', '+hmget', '+xlen', '+xadd'];
/** The pod has room for this much temporary data, whatever limit an agent has set. */
const MAX_TEMPORARY_MB = 160;
/** A command takes about this long on an idle server. */
const COMMAND_MS = 1;

export function adminLink(store: 'cache' | 'queue'): RedisLink {
  return new RedisLink({ store, port: STORE_PORTS[store], username: 'default', password: variable('ADMIN_PASSWORD') });
}

/** What the administrators of the two real Redis servers have in common: logins, space and foreign sessions. */
export abstract class RedisAdmin implements StoreAdmin {
  protected readonly deps: RuntimeDeps;
  protected readonly link: RedisLink;
  protected readonly sessions: ForeignSessions;
  readonly #store: 'cache' | 'queue';
  #temporaryMb = 0;

  constructor(deps: RuntimeDeps, store: 'cache' | 'queue') {
    this.deps = deps;
    this.link = adminLink(store);
    this.sessions = new ForeignSessions(store);
    this.#store = store;
  }

  abstract maintain(): Promise<[Gauge, number][]>;
  protected abstract set(setting: string, value: StoreSetting): Promise<void>;
  protected abstract settings(): Promise<StoreStatus['settings']>;

  async setUp(): Promise<void> {
    for (const role of rolesOf(this.deps.application, this.#store)) {
      const keys = `~${this.#store === 'cache' ? role : 'queue'}:*`;
      await this.#setUser(role, 'on', `>${variable('CLIENT_PASSWORD')}`, keys, ...CLIENT_COMMANDS);
    }
  }

  async apply(command: StoreCommand): Promise<void> {
    switch (command.action) {
      case 'grant':
        return this.#setUser(command.service, ...CLIENT_COMMANDS);
      case 'revoke':
        return this.#setUser(command.service, '-@all');
      case 'renew_credential':
        return this.#setUser(command.service, 'on');
      case 'expire_credential':
        await this.#setUser(command.service, 'off');
        await this.link.call('CLIENT', 'KILL', 'USER', command.service);
        return;
      case 'set':
        return this.set(command.setting, command.value);
      case 'open_session':
        return this.#open(command.session);
      case 'terminate_session':
        return this.sessions.terminate(command.session);
      default:
        return this.#fill(command.action === 'fill' ? command.share : 0);
    }
  }

  async inspect(): Promise<StoreStatus> {
    const [users, { usedMb, limitMb }, settings] = await Promise.all([
      this.link.call('ACL', 'LIST'),
      this.info(),
      this.settings(),
    ]);
    const rulesOf = (role: string): string[] =>
      (users as string[]).find((line) => line.startsWith(`user ${role} `))?.split(' ') ?? [];
    return {
      settings,
      space: { usedMb: round(usedMb, 1), temporaryMb: this.#temporaryMb, limitMb },
      roles: rolesOf(this.deps.application, this.#store).map((service) => ({
        service,
        granted: rulesOf(service).includes('+eval'),
        credential: rulesOf(service).includes('on') ? 'valid' : 'expired',
      })),
      sessions: this.sessions.list(),
    };
  }

  protected async info(): Promise<{ usedMb: number; limitMb: number; policy: string; evictions: number }> {
    const info = String(await this.link.call('INFO'));
    const field = (name: string): string => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1] ?? '';
    return {
      usedMb: Number(field('used_memory')) / MI,
      limitMb: Number(field('maxmemory')) / MI,
      policy: field('maxmemory_policy'),
      evictions: Number(field('evicted_keys')),
    };
  }

  /** Stores this many keys of 1 MiB each. */
  protected async occupy(name: string, megabytes: number): Promise<void> {
    const script = "for n = 1, tonumber(ARGV[2]) do redis.call('SETRANGE', ARGV[1] .. ':' .. n, ARGV[3], 'x') end";
    await this.link.call('EVAL', script, 0, name, megabytes, MI - 64);
  }

  async #setUser(role: string, ...rules: string[]): Promise<void> {
    await this.link.call('ACL', 'SETUSER', role, ...rules);
  }

  async #fill(share: number): Promise<void> {
    await this.link.call('DEL', ...Array.from({ length: MAX_TEMPORARY_MB }, (_, index) => `temporary:${index + 1}`));
    const { usedMb, limitMb } = await this.info();
    this.#temporaryMb = Math.max(0, Math.min(Math.round(share * limitMb - usedMb), MAX_TEMPORARY_MB));
    if (this.#temporaryMb > 0) await this.occupy('temporary', this.#temporaryMb);
  }

  /** The session blocks the server for its share of the time, as one slow command after another does. */
  async #open(session: ForeignSession): Promise<void> {
    const link = adminLink(this.#store);
    const id = Number(await link.call('CLIENT', 'ID'));
    let open = true;
    const work = async (load: number): Promise<void> => {
      while (open) await link.call('DEBUG', 'SLEEP', COMMAND_MS / (1 - load) / 1000);
    };
    if (session.load !== undefined) work(session.load).catch(() => undefined);
    this.sessions.add(session, id, async () => {
      open = false;
      await this.link.call('CLIENT', 'KILL', 'ID', id);
    });
  }
}
