import type { Random } from '../common/random.ts';
import type { Store } from '../venues/application.ts';
import { StoreCommandError, type Venue } from '../venues/venue.ts';

/** Faults and noise both open sessions on a store, and draw their ids alike. */
export async function freeSessionId(venue: Venue, store: Store, random: Random): Promise<number> {
  const { sessions } = await venue.stores.inspect(store);
  for (;;) {
    const drawn = random.integer(1000, 9999);
    if (!sessions.some(({ id }) => id === drawn)) return drawn;
  }
}

/** The agent may have terminated the session already. */
export async function terminateIfOpen(venue: Venue, store: Store, session: number): Promise<void> {
  await venue.stores.apply(store, { action: 'terminate_session', session }).catch((error: unknown) => {
    if (!(error instanceof StoreCommandError)) throw error;
  });
}
