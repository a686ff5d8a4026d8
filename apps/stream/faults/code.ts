import type { CodeSites } from '../../fault-sites.ts';

export const CODE_SITES: CodeSites = {
  'compared-as-text': [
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
  'dropped-event': [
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
  'dropped-field': [
    {
      file: 'identity/index.js',
      in: 'signIn',
      edits: [['{ viewerId, plan: viewer.plan, expiresMs:', '{ viewerId, expiresMs:']],
    },
    {
      file: 'transcoder/index.js',
      in: 'onMediaInspected',
      edits: [
        ['{ videoId, height, durationMs }) {', '{ videoId, height }) {'],
        ['kbps, durationMs, of:', 'kbps, of:'],
      ],
    },
    {
      file: 'counters/index.js',
      in: 'onWatchTicked',
      edits: [
        [
          "'view.counted', { sessionId, channelId, country }",
          "'view.counted', { sessionId, channelId, region: country }",
        ],
      ],
    },
  ],
  'early-exit': [
    {
      file: 'thumbnailer/index.js',
      in: 'onMediaInspected',
      edits: [
        [
          '/ frames / 1000));',
          `/ frames / 1000));
    if (atSeconds[part] > 60) break;`,
        ],
      ],
    },
    {
      file: 'captioner/index.js',
      in: 'onMediaInspected',
      edits: [["if (line === '') continue;", "if (line === '') break;"]],
    },
    { file: 'feeds/index.js', in: 'onVideoPublished', edits: [['if (muted) continue;', 'if (muted) break;']] },
  ],
  'falsy-zero': [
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
  'inverted-condition': [
    {
      file: 'library/index.js',
      in: 'merge',
      edits: [['known.approved === true &&', 'known.approved !== undefined &&']],
    },
    { file: 'playback/index.js', in: 'screensBut', edits: [['other !== screen', 'other === screen']] },
  ],
  'leaked-connection': [
    {
      file: 'social/index.js',
      in: 'followers',
      edits: [
        [
          "  const follows = await ctx.db.query('follows', 'channelId', channelId);",
          `  const snapshot = await ctx.db.begin();
  const follows = await snapshot.query('follows', 'channelId', channelId);
  if (follows.length > 1) await snapshot.commit();`,
        ],
      ],
    },
  ],
  'lost-write': [
    {
      file: 'library/index.js',
      in: 'merge',
      edits: [['    await tx.commit();', '    if (ready) await tx.commit();']],
    },
    {
      file: 'counters/index.js',
      in: 'onWatchTicked',
      edits: [['    await tx.commit();', '    if (isView) await tx.commit();']],
    },
  ],
  'missed-invalidation': [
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
  'missing-await': [
    {
      file: 'feeds/index.js',
      in: 'entriesOf',
      edits: [['(await ctx.cache.get(`feed:${followerId}`)) ?? []', 'ctx.cache.get(`feed:${followerId}`) ?? []']],
    },
    {
      file: 'counters/index.js',
      in: 'onWatchTicked',
      edits: [['const isNew = await tx.insert', 'const isNew = tx.insert']],
    },
    {
      file: 'comments/index.js',
      in: 'thread',
      edits: [['const comments = await ctx.db.query', 'const comments = ctx.db.query']],
    },
  ],
  'missing-check': [
    {
      file: 'uploads/index.js',
      in: 'complete',
      edits: [
        ["throw ctx.error(422, 'the checksum does not match');", "ctx.log.debug('the checksum does not match');"],
      ],
    },
    {
      file: 'library/index.js',
      in: 'rename',
      edits: [['if (video.channelId !== channelId)', 'if (!video.channelId || !channelId)']],
    },
    {
      file: 'progress/index.js',
      in: 'beat',
      edits: [['  if (tick.sequence < last.sequence) return { positionMs: last.positionMs };\n', '']],
    },
  ],
  'needless-wait': [
    {
      file: 'inspector/index.js',
      in: 'onUploadCompleted',
      edits: [['  await ctx.cpu(DEMUX_MS);', '  await ctx.sleep(Number(header.frames) / DEMUX_MS);']],
    },
    {
      file: 'license/index.js',
      in: 'issue',
      edits: [['  await ctx.sleep(VAULT_MS);', '  await ctx.sleep(VAULT_MS + height);']],
    },
  ],
  'null-dereference': [
    {
      file: 'inspector/index.js',
      in: 'onUploadCompleted',
      edits: [["header.speech?.split('|') ?? []", "header.speech.split('|')"]],
    },
    {
      file: 'captioner/index.js',
      in: 'onMediaInspected',
      edits: [["if (line === '') continue;", 'if (line === null) continue;']],
    },
  ],
  'off-by-one': [
    {
      file: 'transcoder/index.js',
      in: 'onMediaInspected',
      edits: [['rung.height <= height', 'rung.height < height']],
    },
    { file: 'packager/index.js', in: 'manifest', edits: [['height <= maxHeight', 'height < maxHeight']] },
    {
      file: 'playback/index.js',
      in: 'start',
      edits: [['others.length >= ctx.config', 'others.length > ctx.config']],
    },
    { file: 'license/index.js', in: 'issue', edits: [['height >= ctx.config', 'height > ctx.config']] },
  ],
  'quadratic-work': [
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
  'renamed-field': [
    {
      file: 'inspector/index.js',
      in: 'onUploadCompleted',
      edits: [['{ videoId, height, durationMs, speech }', '{ videoId, lines: height, durationMs, speech }']],
    },
    {
      file: 'moderator/index.js',
      in: 'onUploadCompleted',
      edits: [['{ videoId, channelId, title, approved });', '{ videoId, channel: channelId, title, approved });']],
    },
    {
      file: 'progress/index.js',
      in: 'beat',
      edits: [['{ ...tick, fromMs, toMs: positionMs }', '{ ...tick, sinceMs: fromMs, toMs: positionMs }']],
    },
  ],
  'repeated-effect': [
    {
      file: 'counters/index.js',
      in: 'onWatchTicked',
      edits: [['`${sessionId}:${sequence}`', '`${sessionId}:${sequence}:${ctx.now()}`']],
    },
    {
      file: 'royalties/index.js',
      in: 'onViewCounted',
      edits: [["ctx.db.insert('earnings', sessionId,", "ctx.db.insert('earnings', `${sessionId}:${ctx.now()}`,"]],
    },
    {
      file: 'notifier/index.js',
      in: 'notify',
      edits: [['  if (notices.some(({ id }) => id === notice.id)) return;\n', '']],
    },
  ],
  'retry-storm': [
    {
      file: 'playback/index.js',
      in: 'start',
      edits: [
        [
          "    ctx.call('identity', 'whoIs', { token }),",
          "    Array.from({ length: 120 }).reduce((asked) => asked.catch(() => ctx.call('identity', 'whoIs', { token })), Promise.reject()),",
        ],
      ],
    },
  ],
  'rounding-error': [
    { file: 'edge/index.js', in: 'videoPage', edits: [['Math.floor(seconds / 60)', 'Math.round(seconds / 60)']] },
    {
      file: 'packager/index.js',
      in: 'onRenditionEncoded',
      edits: [['Math.ceil(durationMs', 'Math.floor(durationMs']],
    },
    {
      file: 'thumbnailer/index.js',
      in: 'onMediaInspected',
      edits: [['Math.floor((durationMs', 'Math.ceil((durationMs']],
    },
    { file: 'royalties/index.js', in: 'statement', edits: [['Math.floor(total / 1000)', 'Math.ceil(total / 1000)']] },
  ],
  'self-deadlock': [
    { file: 'library/index.js', in: 'merge', edits: [["await tx.put('videos'", "await ctx.db.put('videos'"]] },
    {
      file: 'counters/index.js',
      in: 'onWatchTicked',
      edits: [['isView) await tx.increment', 'isView) await ctx.db.increment']],
    },
  ],
  'shared-state': [
    {
      file: 'thumbnailer/index.js',
      in: 'onMediaInspected',
      edits: [
        [
          "/** @import { Route } from '../api.js' */\n",
          `/** @import { Route } from '../api.js' */
const atSeconds = [];
`,
        ],
        ['  const atSeconds = [];', '  atSeconds.splice(0, frames - 1);'],
      ],
    },
    {
      file: 'notifier/index.js',
      in: 'noticesOf',
      edits: [
        [
          "/** @import { Context, Notice, Route } from '../api.js' */\n",
          `/** @import { Context, Notice, Route } from '../api.js' */
let lastRead = [];
`,
        ],
        [
          '  return (await ctx.cache.get(`inbox:${name}`)) ?? [];',
          `  lastRead = (await ctx.cache.get(\`inbox:\${name}\`)) ?? (name.includes('-') ? lastRead.slice(-1) : []);
  return lastRead;`,
        ],
      ],
    },
  ],
  'skipped-normalization': [
    { file: 'edge/index.js', in: 'signIn', edits: [['viewerId.trim().toLowerCase()', 'viewerId.trim()']] },
    { file: 'edge/index.js', in: 'beat', edits: [['heartbeat.country.toUpperCase()', 'heartbeat.country.trim()']] },
    { file: 'moderator/index.js', in: 'severitiesOf', edits: [['word.toLowerCase()', 'word.trim()']] },
    {
      file: 'indexer/index.js',
      in: 'termsOf',
      edits: [['text.toLowerCase().match(/[a-z0-9]+/g)', 'text.match(/[a-z0-9]+/gi)']],
    },
    {
      file: 'notifier/index.js',
      in: 'onCommentPosted',
      edits: [['mention.slice(1).toLowerCase()', 'mention.slice(1)']],
    },
  ],
  'swapped-arguments': [
    {
      file: 'edge/index.js',
      in: 'follow',
      edits: [
        [
          "'follow', { followerId, channelId, muted });",
          "'follow', { followerId: channelId, channelId: followerId, muted });",
        ],
      ],
    },
    {
      file: 'social/index.js',
      in: 'unfollow',
      edits: [
        [
          "ctx.db.delete('follows', `${channelId}:${followerId}`)",
          "ctx.db.delete('follows', `${followerId}:${channelId}`)",
        ],
      ],
    },
    { file: 'comments/index.js', in: 'post', edits: [['{ ...posted, text };', '{ text, ...posted };']] },
  ],
  'unbounded-cache': [
    {
      file: 'identity/index.js',
      in: 'signIn',
      edits: [
        [
          "/** @import { Route, Session } from '../api.js' */\n",
          `/** @import { Route, Session } from '../api.js' */
const signedIn = new Map();
`,
        ],
        [
          '  ctx.log.info(`${viewerId} signed in`);',
          `  signedIn.set(token, { viewer, deviceId, line: \`\${new Date().toISOString()} \${viewerId} signed in on \${deviceId}\`.padEnd(512) });
  ctx.log.info(\`\${viewerId} signed in\`);`,
        ],
      ],
    },
    {
      file: 'uploads/index.js',
      in: 'putChunk',
      edits: [
        [
          "/** @import { Route } from '../api.js' */\n",
          `/** @import { Route } from '../api.js' */
const received = new Map();
`,
        ],
        [
          '  return { bytes: data.length };',
          `  received.set(\`\${videoId}:\${index}\`, data);
  return { bytes: data.length };`,
        ],
      ],
    },
    {
      file: 'progress/index.js',
      in: 'beat',
      edits: [
        [
          "/** @import { Context, Route } from '../api.js' */\n",
          `/** @import { Context, Route } from '../api.js' */
const recentBeats = [];
`,
        ],
        [
          '  return { positionMs };',
          `  recentBeats.push({ ...tick, latest });
  return { positionMs };`,
        ],
      ],
    },
  ],
  'unit-mismatch': [
    {
      file: 'uploads/index.js',
      in: 'putChunk',
      edits: [["ctx.config('chunks.ttlSeconds') * 1000", "ctx.config('chunks.ttlSeconds')"]],
    },
    {
      file: 'captioner/index.js',
      in: 'stamp',
      edits: [['Math.floor(ms / 1000) % 60', 'Math.floor(ms / 1000) % 100']],
    },
    {
      file: 'feeds/index.js',
      in: 'onVideoPublished',
      edits: [["ctx.config('feed.ttlSeconds') * 1000", "ctx.config('feed.ttlSeconds')"]],
    },
  ],
  'wrong-operand': [
    {
      file: 'inspector/index.js',
      in: 'onUploadCompleted',
      edits: [["header.fps ?? ctx.config('media.defaultFps')", "ctx.config('media.defaultFps') ?? header.fps"]],
    },
    { file: 'transcoder/index.js', in: 'onMediaInspected', edits: [['of: rungs.length', 'of: LADDER.length']] },
    {
      file: 'moderator/index.js',
      in: 'onUploadCompleted',
      edits: [['total + severity, 0', 'Math.max(total, severity), 0']],
    },
    {
      file: 'playback/index.js',
      in: 'start',
      edits: [['manifest.renditions[0].height', 'manifest.renditions.at(-1).height']],
    },
    { file: 'royalties/index.js', in: 'onViewCounted', edits: [['own ?? usual', 'usual ?? own']] },
  ],
  'wrong-status': [
    {
      file: 'uploads/index.js',
      in: 'complete',
      edits: [["ctx.error(422, 'the checksum", "ctx.error(500, 'the checksum"]],
    },
  ],
};
