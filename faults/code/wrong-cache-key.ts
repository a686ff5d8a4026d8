import { code } from '../code.ts';

export const wrongCacheKey = code({
  name: 'wrong-cache-key',
  summary: 'A cache key leaves out something that the value depends on.',
  sites: {
    shop: [
      {
        file: 'pricing/index.js',
        in: 'rateOf',
        edits: [['  const key = `rate:${currency}`;', '  const key = `rate:${currency.code}`;']],
      },
      {
        file: 'catalog/index.js',
        in: 'list',
        edits: [['  const key = `list:${category}`;', "  const key = `list:${ctx.config('list.pageSize')}`;"]],
      },
    ],
  },
});
