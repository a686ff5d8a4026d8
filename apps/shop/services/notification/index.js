/** @import { Context, Message, Route } from '../api.js' */

const TEMPLATE_MS = 4;

/** @type {Route<'notification', 'onOrderPlaced'>} */
export async function onOrderPlaced(ctx, { orderId, userId, payableCents, currency }) {
  const text = `Thank you for your order of ${formatMoney(payableCents)} ${currency}.`;
  return deliver(ctx, orderId, { reference: orderId, to: userId, text });
}

/** @type {Route<'notification', 'onAccountCreated'>} */
export async function onAccountCreated(ctx, { userId, email, name }) {
  const [firstName] = name.split(' ');
  return deliver(ctx, userId, { reference: userId, to: email, text: `Welcome, ${firstName}!` });
}

/** @type {Route<'notification', 'onGiftCardLoaded'>} */
export async function onGiftCardLoaded(ctx, { giftCardId, paymentId, email, amountCents }) {
  const text = `Your gift card was loaded with ${formatMoney(amountCents)} USD.`;
  return deliver(ctx, paymentId, { reference: giftCardId, to: email, text });
}

/** @type {Route<'notification', 'inbox'>} */
export async function inbox(ctx, { reference }) {
  const messages = await ctx.db.query('messages', 'reference', reference);
  return { messages: messages.slice(0, ctx.config('inbox.limit')) };
}

/**
 * The queue may deliver an event twice, and the customer must still get one message.
 * @param {Context} ctx
 * @param {string} eventId
 * @param {Message} message
 */
async function deliver(ctx, eventId, message) {
  if (ctx.config('delivery.dryRun')) {
    ctx.log.info(`dry run: not sending ${eventId}`);
    return {};
  }
  await ctx.cpu(TEMPLATE_MS);
  const isNew = await ctx.db.insert('messages', eventId, message);
  if (isNew) ctx.log.info(`sent ${eventId}`);
  return {};
}

/** @param {number} cents */
function formatMoney(cents) {
  return `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;
}
