import { code } from '../code.ts';

export const missedInvalidation = code({
  name: 'missed-invalidation',
  summary: 'A write leaves the old value in the cache.',
  part: 'cache',
  sites: {
    stream: [
      {
        file: 'identity/index.js',
        in: 'signOut',
        edits: [['  await ctx.cache.delete(`session:${token}`);', '  await ctx.cache.delete(`sessions:${token}`);']],
      },
      { file: 'library/index.js', in: 'rename', edits: [['  await ctx.cache.delete(`video:${videoId}`);\n', '']] },
      {
        file: 'indexer/index.js',
        in: 'search',
        edits: [["videoIds.length > 0 ? 'results", "videoIds.length >= 0 ? 'results"]],
      },
      {
        file: 'social/index.js',
        in: 'unfollow',
        edits: [['  return forget(ctx, channelId);', '  return forget(ctx, followerId);']],
      },
      {
        file: 'comments/index.js',
        in: 'post',
        edits: [['`thread:${comment.threadId}`', '`thread:${comment.commentId}`']],
      },
    ],
  },
});
