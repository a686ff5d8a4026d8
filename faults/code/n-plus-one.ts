import { code } from '../code.ts';

export const nPlusOne = code({
  name: 'n-plus-one',
  summary: 'One batched call becomes a call for each item.',
  sites: {
    shop: [
      {
        file: 'storefront/browsing.js',
        in: 'search',
        edits: [
          [
            "  const { prices } = await ctx.call('pricing', 'prices', { skus: hits.map((hit) => hit.sku), currency });",
            `  const prices = {};
  for (const { sku } of hits) Object.assign(prices, (await ctx.call('pricing', 'prices', { skus: [sku], currency })).prices);`,
          ],
        ],
      },
      {
        file: 'search/index.js',
        in: 'query',
        edits: [
          [
            "  const { products } = await ctx.call('catalog', 'getMany', { skus: best });",
            `  const products = [];
  for (const sku of best) products.push(await ctx.call('catalog', 'get', { sku }));`,
          ],
        ],
      },
      {
        file: 'pricing/index.js',
        in: 'prices',
        edits: [
          [
            '    if (row) found[skus[index]] = Math.round(row.cents * rate);',
            `    const latest = row && (await ctx.db.get('prices', skus[index]));
    if (latest) found[skus[index]] = Math.round(latest.cents * rate);`,
          ],
        ],
      },
      {
        file: 'inventory/index.js',
        in: 'levels',
        edits: [
          [
            "  const rows = await ctx.db.getMany('stock', skus);",
            `  const rows = [];
  for (const sku of skus) rows.push(await ctx.db.get('stock', sku));`,
          ],
        ],
      },
    ],
    rail: [
      {
        file: 'realtime/index.js',
        in: 'delays',
        edits: [
          [
            '  await ctx.sleep(FEED_MS);',
            '  for (let asked = 0; asked < trainIds.length * 2; asked++) await ctx.sleep(FEED_MS);',
          ],
        ],
      },
    ],
  },
});
