import { code } from '../code.ts';

export const offByOne = code({
  name: 'off-by-one',
  summary: 'A bound is one too many or one too few.',
  sites: {
    shop: [
      {
        file: 'catalog/index.js',
        in: 'list',
        edits: [
          [
            "products.slice(0, ctx.config('list.pageSize'))",
            "products.slice(0, Math.min(ctx.config('list.pageSize'), 30) - 1)",
          ],
        ],
      },
      {
        file: 'search/index.js',
        in: 'related',
        edits: [['.slice(0, RELATED_COUNT)', '.filter((_, position) => position <= RELATED_COUNT)']],
      },
      {
        file: 'checkout/index.js',
        in: 'history',
        edits: [
          [
            "newestFirst.slice(0, ctx.config('history.pageSize'))",
            "newestFirst.slice(1, ctx.config('history.pageSize') + 1)",
          ],
        ],
      },
    ],
  },
});
