import { code } from '../code.ts';

export const quadraticWork = code({
  name: 'quadratic-work',
  summary: 'Work on the whole set is repeated for each of its members.',
  sites: {
    shop: [
      {
        file: 'search/index.js',
        in: 'rank',
        edits: [
          [
            '  await ctx.cpu(RANK_MS * scores.size);',
            '  for (let placed = 0; placed < scores.size; placed++) await ctx.cpu(RANK_MS * scores.size);',
          ],
        ],
      },
      {
        file: 'catalog/index.js',
        in: 'list',
        edits: [
          [
            '  await ctx.cpu(SERIALIZE_MS);',
            '  for (let shown = 0; shown < page.length; shown++) await ctx.cpu(SERIALIZE_MS * shown);',
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'transcoder/index.js',
        in: 'onMediaInspected',
        edits: [
          [
            "ctx.cpu(PASS_MS * ctx.config('encode.passes'))",
            "ctx.cpu((PASS_MS * ctx.config('encode.passes') * rung.height * height) / 4000)",
          ],
        ],
      },
    ],
    rail: [
      {
        file: 'timetable/index.js',
        in: 'next',
        edits: [
          [
            "ctx.cpu(ctx.config('sort.costMs'))",
            "ctx.cpu(ctx.config('sort.costMs') * trains.length * lists.flat().length)",
          ],
        ],
      },
    ],
  },
});
