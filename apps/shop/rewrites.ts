import type { Rewrite } from '../app.ts';

export const REWRITES: readonly Rewrite[] = [
  [
    'storefront/browsing.js',
    'const skus = products.map((product) => product.sku);',
    'const skus = products.map(({ sku }) => sku);',
  ],
  [
    'storefront/browsing.js',
    'if (hits.length === 0) return { results: [] };',
    `if (!hits.length) {
    return { results: [] };
  }`,
  ],
  ['storefront/browsing.js', 'related: related?.skus ?? null,', 'related: related ? related.skus : null,'],
  [
    'storefront/buying.js',
    'if (!Number.isInteger(quantity) || quantity < 0)',
    'if (!(Number.isInteger(quantity) && quantity >= 0))',
  ],
  [
    'storefront/buying.js',
    "  return ctx.call('checkout', 'history', { userId });",
    `  const { orders, spentCents } = await ctx.call('checkout', 'history', { userId });
  return { orders, spentCents };`,
  ],
  [
    'storefront/customer.js',
    "  return ctx.call('payment', 'balance', { giftCardId });",
    `  const { balanceCents } = await ctx.call('payment', 'balance', { giftCardId });
  return { balanceCents };`,
  ],
  [
    'storefront/customer.js',
    'email: email.toLowerCase(), password, name',
    'email: email.trim().toLowerCase(), password, name',
  ],
  [
    'auth/index.js',
    "if (attempts > ctx.config('login.maxAttempts'))",
    "if (attempts - 1 >= ctx.config('login.maxAttempts'))",
  ],
  ['auth/index.js', 'if (user?.passwordHash !== passwordHash)', 'if (!user || user.passwordHash !== passwordHash)'],
  [
    'auth/index.js',
    "issuedMs + ctx.config('token.ttlSeconds') * 1000;",
    "issuedMs + Math.round(1000 * ctx.config('token.ttlSeconds'));",
  ],
  ['auth/index.js', 'if (Number(expiresMs) <= ctx.now())', 'if (ctx.now() - Number(expiresMs) >= 0)'],
  [
    'auth/index.js',
    "  return digest(`${ctx.config('token.keyId')}:${claims}`);",
    `  const keyId = ctx.config('token.keyId');
  return digest([keyId, claims].join(':'));`,
  ],
  ['catalog/index.js', '  if (!products) {', '  if (products === null) {'],
  ['catalog/index.js', 'if (products.length === 0) throw', 'if (!products.length) throw'],
  [
    'catalog/index.js',
    "    await ctx.cache.set(key, products, ctx.config('list.cacheSeconds') * 1000);",
    `    const ttlMs = 1000 * ctx.config('list.cacheSeconds');
    await ctx.cache.set(key, products, ttlMs);`,
  ],
  [
    'catalog/index.js',
    "  const rows = await ctx.db.getMany('products', skus);",
    `  const keys = skus.map(String);
  const rows = await ctx.db.getMany('products', keys);`,
  ],
  [
    'catalog/index.js',
    '  if (!product) throw ctx.error(404, `no product ${sku}`);',
    `  if (product === null) {
    throw ctx.error(404, \`no product \${sku}\`);
  }`,
  ],
  [
    'search/index.js',
    "skus.slice(0, ctx.config('results.limit'))",
    "skus.filter((_, position) => position < ctx.config('results.limit'))",
  ],
  [
    'search/index.js',
    '  return [...new Set(words)];',
    '  return words.filter((word, index) => words.indexOf(word) === index);',
  ],
  ['search/index.js', 'postings?.skus ?? []', 'postings ? postings.skus : []'],
  [
    'search/index.js',
    '  const similar = await rank(ctx, termsOf(product.name));',
    `  const terms = termsOf(product.name);
  const similar = await rank(ctx, terms);`,
  ],
  ['search/index.js', 'if (best.length === 0) return { hits: [] };', 'if (!best.length) return { hits: [] };'],
  [
    'pricing/index.js',
    'subtotalCents += unit.prices[sku] * quantity;',
    'subtotalCents = subtotalCents + quantity * unit.prices[sku];',
  ],
  ['pricing/index.js', 'if (!(sku in unit.prices))', 'if (unit.prices[sku] === undefined)'],
  [
    'pricing/index.js',
    '  if (cached) return cached;',
    `  if (cached !== null) {
    return cached;
  }`,
  ],
  [
    'pricing/index.js',
    '  return Math.floor((subtotalCents * coupon.percent) / 100);',
    `  const hundredths = subtotalCents * coupon.percent;
  return Math.trunc(hundredths / 100);`,
  ],
  ['pricing/index.js', 'skus: items.map((item) => item.sku), currency', 'skus: items.map(({ sku }) => sku), currency'],
  [
    'cart/index.js',
    '  const others = (await load(ctx, cartId)).filter((item) => item.sku !== sku);',
    `  const before = await load(ctx, cartId);
  const others = before.filter((line) => line.sku !== sku);`,
  ],
  [
    'cart/index.js',
    'quantity > 0 ? [...others, { sku, quantity }] : others',
    'quantity <= 0 ? others : others.concat({ sku, quantity })',
  ],
  ['cart/index.js', 'return stored?.items ?? [];', 'return (stored && stored.items) || [];'],
  [
    'cart/index.js',
    '  await ctx.cache.delete(`cart:${cartId}`);',
    `  const key = ['cart', cartId].join(':');
  await ctx.cache.delete(key);`,
  ],
  ['cart/index.js', "if (quantity > ctx.config('cart.maxQuantity'))", "if (ctx.config('cart.maxQuantity') < quantity)"],
  ['inventory/index.js', 'if (!row || row.available < quantity)', 'if (row === null || quantity > row.available)'],
  ['inventory/index.js', 'Math.max(left, row.reorderTo) : left', 'left + Math.max(0, row.reorderTo - left) : left'],
  ['inventory/index.js', 'const items = reservation?.items ?? [];', 'const { items = [] } = reservation ?? {};'],
  [
    'inventory/index.js',
    '  return [...items].sort((a, b) => (a.sku < b.sku ? -1 : 1));',
    `  const sorted = items.slice();
  sorted.sort((a, b) => (a.sku > b.sku ? 1 : -1));
  return sorted;`,
  ],
  ['inventory/index.js', '(rows[index]?.available ?? 0) > safetyUnits', 'safetyUnits < (rows[index]?.available || 0)'],
  [
    'checkout/index.js',
    "quote.totalCents >= ctx.config('shipping.freeFromCents') ? 0 : delivery.cents",
    "quote.totalCents < ctx.config('shipping.freeFromCents') ? delivery.cents : 0",
  ],
  ['checkout/index.js', 'if (order?.userId !== userId)', 'if (!order || order.userId !== userId)'],
  [
    'checkout/index.js',
    '  const spentCents = all.reduce((cents, order) => cents + order.payableCents, 0);',
    `  let spentCents = 0;
  for (const { payableCents } of all) spentCents += payableCents;`,
  ],
  [
    'checkout/index.js',
    '  if (placed) return announce(ctx, placed, cartId);',
    `  if (placed !== null) {
    return await announce(ctx, placed, cartId);
  }`,
  ],
  ['checkout/index.js', 'if (items.length === 0) throw', 'if (!items.length) throw'],
  ['payment/index.js', 'giftCard?.balanceCents ?? 0', 'giftCard ? giftCard.balanceCents : 0'],
  [
    'payment/index.js',
    '!Number.isInteger(amountCents) || amountCents <= 0',
    '!Number.isSafeInteger(amountCents) || amountCents < 1',
  ],
  ['payment/index.js', 'last4: card.slice(-4)', 'last4: card.substring(card.length - 4)'],
  ['payment/cards.js', 'sum += digit > 9 ? digit - 9 : digit;', 'sum += Math.floor(digit / 10) + (digit % 10);'],
  [
    'payment/index.js',
    `  return balance(ctx, { giftCardId });
}`,
    `  const loaded = await balance(ctx, { giftCardId });
  return { balanceCents: loaded.balanceCents };
}`,
  ],
  [
    'shipping/index.js',
    '    grams += weightGrams * quantity;',
    `    const lineGrams = quantity * weightGrams;
    grams += lineGrams;`,
  ],
  ['shipping/index.js', 'if (weightGrams === undefined) throw', "if (typeof weightGrams !== 'number') throw"],
  [
    'shipping/index.js',
    '`${country}-${orderId.slice(-8).toUpperCase()}`',
    "[country, orderId.toUpperCase().slice(-8)].join('-')",
  ],
  [
    'shipping/index.js',
    `  if (!shipment) throw ctx.error(404, \`order \${orderId} has not shipped\`);
  return shipment;`,
    `  if (shipment) return shipment;
  throw ctx.error(404, \`order \${orderId} has not shipped\`);`,
  ],
  [
    'shipping/index.js',
    'tariff.baseCents + kilos * tariff.perKiloCents',
    'Math.round(tariff.perKiloCents * kilos + tariff.baseCents)',
  ],
  ['notification/index.js', "String(cents % 100).padStart(2, '0')", '`0${cents % 100}`.slice(-2)'],
  [
    'notification/index.js',
    "messages.slice(0, ctx.config('inbox.limit'))",
    "messages.filter((_, index) => index < ctx.config('inbox.limit'))",
  ],
  [
    'notification/index.js',
    '  const text = `Thank you for your order of ${formatMoney(payableCents)} ${currency}.`;',
    `  const total = [formatMoney(payableCents), currency].join(' ');
  const text = \`Thank you for your order of \${total}.\`;`,
  ],
  [
    'notification/index.js',
    '  if (isNew) ctx.log.info(`sent ${eventId}`);',
    `  if (!isNew) return {};
  ctx.log.info(\`sent \${eventId}\`);`,
  ],
];
