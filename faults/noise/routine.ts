import type { App } from '../../apps/app.ts';
import { ZONES } from '../../venues/application.ts';
import { freeSessionId, terminateIfOpen } from '../sessions.ts';
import { listedSites } from '../sites.ts';
import { disrupting, type NoiseSource } from './source.ts';

/** What goes on in a healthy system all day, beside any fault. No probe notices it. */

/** The ranges from which each stretch of jitter draws. About one request in 5,000 is reset. */
const JITTER = { lateShare: [0.05, 0.3], lateMs: [4, 24], resetShare: [0.0001, 0.0003] } as const;

export function jitterSources(): NoiseSource[] {
  return ZONES.map((zone) => ({
    cause: 'jitter',
    target: zone,
    needsTarget: false,
    symptoms: [],
    start: disrupting(({ random }) => ({
      kind: 'jitter',
      zone,
      lateShare: random.between(...JITTER.lateShare),
      lateMs: random.between(...JITTER.lateMs),
      resetShare: random.between(...JITTER.resetShare),
    })),
  }));
}

/** Sessions of the clients that also hog and lock a store, and topics that an operator has paused on purpose. */
export function storeRoutinesOf(app: App): NoiseSource[] {
  const tables = app.tables.map(({ name }) => name);
  const onTables = [
    session(
      'db',
      'reporting',
      tables.map((table) => `SELECT count(*) FROM ${table}`),
    ),
    session(
      'db',
      'migrate',
      tables.map((table) => `ALTER TABLE ${table} VALIDATE CONSTRAINT ${table}_check`),
    ),
  ];
  return [
    ...(tables.length > 0 ? onTables : []),
    session('cache', 'reporting', ['SCAN 0 COUNT 100', 'MEMORY STATS']),
    ...(listedSites(app).idleTopics ?? []).map(pausing),
  ];
}

function session(store: 'db' | 'cache', client: string, statements: readonly string[]): NoiseSource {
  return {
    cause: `${client}-session`,
    target: store,
    needsTarget: false,
    symptoms: [{ rule: 'LongRunningSession', service: store }],
    sharesAlerts: true,
    async start({ venue, random }) {
      const id = await freeSessionId(venue, store, random);
      const opened = { id, client, statement: random.pick(statements) };
      await venue.stores.apply(store, { action: 'open_session', session: opened });
      return { stop: () => terminateIfOpen(venue, store, id) };
    },
  };
}

function pausing(topic: string): NoiseSource {
  return {
    cause: `paused-${topic}`,
    target: 'queue',
    needsTarget: false,
    symptoms: [],
    async start({ venue }) {
      await venue.stores.apply('queue', { action: 'pause', topic });
      return { stop: () => venue.stores.apply('queue', { action: 'resume', topic }) };
    },
  };
}
