/** @import { Charge, Context, Payment, Route } from '../api.js' */
import { isDeclined, isWellFormed } from './cards.js';

const ISSUER_ROUND_TRIP_MS = 25;

/** @type {Route<'payment', 'charge'>} */
export async function charge(ctx, request) {
  const payment = await authorize(ctx, request);
  const isNew = await ctx.db.insert('payments', payment.paymentId, payment);
  if (isNew) ctx.log.info(`charged ${payment.amountCents} cents to the card ending ${payment.last4}`);
  return payment;
}

/** @type {Route<'payment', 'loadGiftCard'>} */
export async function loadGiftCard(ctx, { giftCardId, email, ...request }) {
  const { paymentId, amountCents } = request;
  const payment = await authorize(ctx, request);
  const tx = await ctx.db.begin();
  try {
    const { balanceCents } = await balance(ctx, { giftCardId });
    if (balanceCents > ctx.config('risk.maxAmountCents')) throw ctx.error(403, 'the gift card is full');
    const firstAttempt = await tx.insert('payments', paymentId, payment);
    if (firstAttempt) await tx.increment('gift_cards', giftCardId, 'balanceCents', amountCents);
    await tx.commit();
  } finally {
    await tx.rollback();
  }
  await ctx.publish('giftcard.loaded', { giftCardId, paymentId, email, amountCents });
  return balance(ctx, { giftCardId });
}

/** @type {Route<'payment', 'balance'>} */
export async function balance(ctx, { giftCardId }) {
  const giftCard = await ctx.db.get('gift_cards', giftCardId);
  return { balanceCents: giftCard?.balanceCents ?? 0 };
}

/**
 * @param {Context} ctx
 * @param {Charge} request
 * @returns {Promise<Payment>}
 */
async function authorize(ctx, { paymentId, amountCents, card }) {
  if (!Number.isInteger(amountCents) || amountCents <= 0) throw ctx.error(400, `cannot charge ${amountCents} cents`);
  if (amountCents > ctx.config('risk.maxAmountCents')) throw ctx.error(403, 'the amount is over the risk limit');
  if (!isWellFormed(card)) throw ctx.error(400, 'that is not a card number');
  await ctx.sleep(ISSUER_ROUND_TRIP_MS);
  if (isDeclined(card)) throw ctx.error(402, 'the card was declined');
  const feeCents = Math.round((amountCents * ctx.config('fee.basisPoints')) / 10_000);
  return { paymentId, amountCents, feeCents, last4: card.slice(-4) };
}
