import { code } from '../code.ts';

export const droppedEvent = code({
  name: 'dropped-event',
  summary: 'On some path an event is never published, so work further on is never done.',
  part: 'queue',
  sites: {
    stream: [
      {
        file: 'transcoder/index.js',
        in: 'onMediaInspected',
        edits: [['    await ctx.publish(topic,', '    if (rung.height < 720) await ctx.publish(topic,']],
      },
      {
        file: 'packager/index.js',
        in: 'onRenditionEncoded',
        edits: [['if (isFirst) await', 'if (isFirst && renditions.length < 4) await']],
      },
      {
        file: 'library/index.js',
        in: 'merge',
        edits: [['    if (ready) await ctx.publish', '    if (ready && news.approved) await ctx.publish']],
      },
      {
        file: 'social/index.js',
        in: 'follow',
        edits: [['  await ctx.publish(topic,', '  if (muted) await ctx.publish(topic,']],
      },
    ],
    rail: [
      {
        file: 'orders/index.js',
        in: 'markPaid',
        edits: [['  await ctx.publish(', "  if (order.status === 'paid') await ctx.publish("]],
      },
    ],
  },
});
