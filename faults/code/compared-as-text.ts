import { code } from '../code.ts';

export const comparedAsText = code({
  name: 'compared-as-text',
  summary: 'Numbers are sorted, compared or added as text.',
  sites: {
    stream: [
      {
        file: 'packager/index.js',
        in: 'onRenditionEncoded',
        edits: [['(a, b) => b.height - a.height', '(a, b) => (String(b.height) < String(a.height) ? -1 : 1)']],
      },
      {
        file: 'progress/index.js',
        in: 'beat',
        edits: [['tick.sequence < last.sequence', 'String(tick.sequence) < String(last.sequence)']],
      },
    ],
    rail: [
      {
        file: 'customers/index.js',
        in: 'profile',
        edits: [
          [
            "customer.points >= ctx.config('tier.goldFrom')",
            "`${customer.points}` >= `${ctx.config('tier.goldFrom')}`",
          ],
        ],
      },
      { file: 'distance/index.js', in: 'between', edits: [['total + leg.metres, 0', "total + leg.metres, ''"]] },
    ],
  },
});
