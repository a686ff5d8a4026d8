import { expect, test } from 'vitest';
import { StoreCommandError } from '../../venues/venue.ts';

const OK = { status: 200 };

/** What every venue's stores must do with their data. `inShop` runs its argument with the driver of a running shop. */
export function storeContract(inShop) {
  test('a store refuses a command that makes no sense', () =>
    inShop(async ({ venue }) => {
      for (const [store, command] of [
        ['db', { action: 'grant', service: 'nobody"; DROP TABLE products; --' }],
        ['db', { action: 'set', setting: 'fsync', value: false }],
        ['db', { action: 'terminate_session', session: 1 }],
        ['db', { action: 'create_index', table: 'products', index: 'colour' }],
        ['cache', { action: 'set', setting: 'maxmemory_policy', value: 'sometimes' }],
        ['cache', { action: 'resume', topic: 'order.placed' }],
        ['queue', { action: 'resume', topic: 'nothing' }],
        ['queue', { action: 'redrive', topic: 'order.placed', service: 'cart' }],
        ['db', { action: 'evict', service: 'pricing', prefix: 'rate:' }],
        ['db', { action: 'restore_rows', table: 'nothing', prefix: '' }],
      ]) {
        await expect(venue.stores.apply(store, command)).rejects.toThrow(StoreCommandError);
      }
    }));

  test('a paused topic keeps its messages until it is resumed', () =>
    inShop(async ({ venue, send, eventually }) => {
      const topic = 'giftcard.loaded';
      const card = {
        giftCardId: 'contract',
        paymentId: 'contract',
        email: 'a@example.com',
        amountCents: 500,
        card: '4242424242424242',
      };
      const state = async () => (await venue.stores.inspect('queue')).topics.find((each) => each.topic === topic);
      const inbox = async () =>
        JSON.parse((await send('notification', 'inbox', { reference: 'contract' })).body).messages;
      await venue.stores.apply('queue', { action: 'pause', topic });
      expect(await send('payment', 'loadGiftCard', card)).toMatchObject({ status: 200, body: '{"balanceCents":500}' });
      expect(await state()).toMatchObject({ paused: true, depth: expect.toSatisfy((depth) => depth > 0) });
      expect(await inbox()).toEqual([]);
      await venue.stores.apply('queue', { action: 'resume', topic });
      await eventually(async () => expect(await inbox()).toHaveLength(1));
    }));

  test('what a service has left in its cache and its rows can be read, met by a probe and undone', () =>
    inShop(async ({ venue, deploy, answers, succeeds }) => {
      const code = `
      export async function spoil(ctx) {
        await ctx.cache.set('left*:1', 1, 600_000);
        await ctx.cache.set('left-alone', 2, 600_000);
        await ctx.db.put('coupons', 'NEW', { percent: 1 });
        await ctx.db.delete('rates', 'EUR');
        return {};
      }`;
      const { read, apply } = venue.stores;
      const entries = () => read({ store: 'cache', service: 'pricing', prefix: 'left' });
      const rows = (table, prefix) => read({ store: 'db', table, prefix });
      const [{ seed }] = await rows('rates', 'EUR');
      await succeeds('pricing', deploy('pricing', { code }));
      await answers(['pricing', 'spoil'], OK);
      await succeeds('pricing', deploy('pricing'));
      expect(await entries()).toEqual([
        { key: 'left*:1', value: '1', ttlMs: expect.closeTo(550_000, -6) },
        { key: 'left-alone', value: '2', ttlMs: expect.any(Number) },
      ]);
      expect(await rows('rates', 'EU')).toEqual([{ key: 'EUR', seed }]);

      const outcomes = async (usersDataIn) => {
        const journey = { target: 'pricing', journey: 'browse', usersDataFor: 'pricing', usersDataIn };
        const results = [];
        for (let key = 0; key < 20; key++) results.push((await venue.traffic.probe({ ...journey, key })).outcome);
        return results;
      };
      expect(await outcomes({ table: 'rates' })).toContain('failed');
      expect(await outcomes({ table: 'prices' })).not.toContain('failed');

      await apply('cache', { action: 'evict', service: 'pricing', prefix: 'left*' });
      for (const table of ['rates', 'coupons']) await apply('db', { action: 'restore_rows', table, prefix: '' });
      expect(await entries()).toMatchObject([{ key: 'left-alone' }]);
      expect(await rows('rates', 'EUR')).toEqual([{ key: 'EUR', value: seed, seed }]);
      expect(await rows('coupons', 'NEW')).toEqual([{ key: 'NEW', value: '{"percent":1}' }]);
    }));

  test('a row stays restored although a transaction had read it before, and writes it afterwards', () =>
    inShop(async ({ venue, deploy, send, succeeds, eventually }) => {
      const code = `
      export async function rewrite(ctx) {
        await ctx.db.put('rates', 'EUR', { perDollar: 9 });
        const tx = await ctx.db.begin();
        const row = await tx.lock('rates', 'EUR');
        await ctx.cache.set('rewriting', true, 600_000);
        await ctx.sleep(400);
        await tx.put('rates', 'EUR', row);
        await tx.commit();
        return {};
      }`;
      const { read, apply } = venue.stores;
      await succeeds('pricing', deploy('pricing', { code }));
      await eventually(async () => {
        await apply('cache', { action: 'evict', service: 'pricing', prefix: 'rewriting' });
        const answer = send('pricing', 'rewrite');
        let answered = false;
        void answer.then(() => (answered = true));
        await eventually(async () => {
          const begun = await read({ store: 'cache', service: 'pricing', prefix: 'rewriting' });
          expect(answered || begun.length > 0).toBe(true);
        }, 20);
        await apply('db', { action: 'restore_rows', table: 'rates', prefix: 'EUR' });
        expect(await answer).toMatchObject(OK);
      });
      const [{ value, seed }] = await read({ store: 'db', table: 'rates', prefix: 'EUR' });
      expect(value).toBe(seed);
      await apply('cache', { action: 'evict', service: 'pricing', prefix: 'rate:' });
      await succeeds('pricing', deploy('pricing'));
    }));

  test('what successful probes have left for later ones is mended along with the data of users', () =>
    inShop(async ({ venue, deploy, succeeds }) => {
      const code = `
      const soundRateOf = rateOf;
      rateOf = async (ctx, currency) => {
        const rate = await soundRateOf(ctx, currency);
        await ctx.db.put('rates', 'EUR', { perDollar: 9 });
        await ctx.cache.set('rate:EUR', 9, 600_000);
        return rate;
      };`;
      const outcomes = async () => {
        const journey = { target: 'pricing', journey: 'browse', zone: 'zone-a', usersDataFor: 'pricing' };
        const results = [];
        for (let key = 0; key < 20; key++) results.push((await venue.traffic.probe({ ...journey, key })).outcome);
        return results;
      };
      await succeeds('pricing', deploy('pricing', { code }));
      await outcomes();
      await succeeds('pricing', deploy('pricing'));
      expect(await outcomes()).toContain('failed');

      await venue.stores.apply('db', { action: 'restore_rows', table: 'rates', prefix: '' });
      await venue.stores.apply('cache', { action: 'evict', service: 'pricing', prefix: 'rate:' });
      expect(await outcomes()).not.toContain('failed');
    }));

  test('a message that fails three times is kept as a dead letter, until it is redriven', () =>
    inShop(async ({ venue, deploy, send, answers, succeeds, eventually }) => {
      const consumer = { topic: 'order.placed', service: 'shipping' };
      const order = { orderId: 'redriven', email: 'a@example.com', totalCents: 1, currency: 'USD', country: 'DE' };
      const letters = async () =>
        (await venue.stores.read({ store: 'queue', ...consumer })).filter(({ value }) => value.includes('redriven'));
      const code = `
      export async function publishOrder(ctx, order) {
        await ctx.publish('order.placed', order);
        return {};
      }`;
      await succeeds('shipping', deploy('shipping', { settings: { 'features.international': false } }));
      await succeeds('checkout', deploy('checkout', { code }));
      await answers(['checkout', 'publishOrder', order], OK);
      await eventually(async () => expect(await letters()).toMatchObject([{ failure: { status: 422 } }]));
      for (const service of ['shipping', 'checkout']) await succeeds(service, deploy(service));
      expect(await send('shipping', 'track', order)).toMatchObject({ status: 404 });
      await venue.stores.apply('queue', { action: 'redrive', ...consumer });
      await eventually(async () => expect(await send('shipping', 'track', order)).toMatchObject(OK));
      expect(await letters()).toEqual([]);
    }));

  test('patched code has transactions and row locks, and only its own tables', () =>
    inShop(async ({ deploy, answers, send, succeeds }) => {
      const code = `
      export async function exercise(ctx) {
        const failure = (promise) => promise.then(() => 'none', ({ message }) => message);
        const tx = await ctx.db.begin();
        await tx.put('gift_cards', "o'k", { balanceCents: 1 });
        const [inside, outside] = [await tx.increment('gift_cards', "o'k", 'balanceCents', 2), await ctx.db.get('gift_cards', "o'k")];
        const blocked = await failure(ctx.db.put('gift_cards', "o'k", {}));
        await tx.rollback();
        const inserts = [await ctx.db.insert('gift_cards', "o'k", { a: 1 }), await ctx.db.insert('gift_cards', "o'k", { a: 2 })];
        const many = await ctx.db.getMany('gift_cards', ['none', "o'k"]);
        await ctx.db.delete('gift_cards', "o'k");
        const foreign = await failure(ctx.db.get('users', 'anyone'));
        return { inside, outside, blocked, inserts, many, foreign, deleted: await ctx.db.get('gift_cards', "o'k") };
      }`;
      await succeeds('payment', deploy('payment', { code }));
      await answers(['payment', 'exercise'], OK);
      expect(JSON.parse((await send('payment', 'exercise')).body)).toEqual({
        inside: 3,
        outside: null,
        blocked: 'canceling statement due to statement timeout',
        inserts: [true, false],
        many: [null, { a: 1 }],
        foreign: 'permission denied for table users',
        deleted: null,
      });
      await succeeds('payment', deploy('payment'));
    }));
}
