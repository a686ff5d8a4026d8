import { code } from '../code.ts';

export const falsyZero = code({
  name: 'falsy-zero',
  summary: 'Zero or false is taken for absent, and replaced by a default.',
  sites: {
    stream: [
      { file: 'edge/index.js', in: 'putChunk', edits: [['|| chunk.index < 0)', '|| !(chunk.index > 0))']] },
      {
        file: 'social/index.js',
        in: 'follow',
        edits: [['`, { followerId, channelId, muted });', '`, { followerId, channelId, muted: muted || true });']],
      },
      {
        file: 'comments/index.js',
        in: 'placeOf',
        edits: [['comment.atSeconds ?? Number', 'comment.atSeconds || Number']],
      },
    ],
    rail: [
      {
        file: 'network/index.js',
        in: 'legOn',
        edits: [['from in metres && to in metres', 'metres[from] && metres[to]']],
      },
      {
        file: 'interchange/index.js',
        in: 'minutes',
        edits: [
          [
            '{ station, stepFree }) {',
            `{ station, stepFree: asked }) {
  const stepFree = asked || true;`,
          ],
        ],
      },
      {
        file: 'discounts/index.js',
        in: 'percentFor',
        edits: [["if (age < ctx.config('infant.underAge'))", "if ((age || 30) < ctx.config('infant.underAge'))"]],
      },
    ],
  },
});
