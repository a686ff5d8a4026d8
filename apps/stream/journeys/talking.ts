import type { Journey } from '../../../venues/application.ts';
import { expect, newId } from '../../journey-kit.ts';
import { EVENT_WAIT_MS, open } from './visitor.ts';

/** Comments on a whole video, reads the thread, and then mentions a friend at its very start, pressing send twice. */
export const discuss: Journey = {
  name: 'discuss',
  weight: 11,
  through: ['edge', 'comments', 'moderator', 'notifier', 'db', 'cache', 'queue'],
  async run(visit) {
    const [threadId, author, friend] = [newId(visit, 'thread'), newId(visit, 'author'), newId(visit, 'Friend')];
    const first = await open(visit, 'comment', {
      commentId: newId(visit, 'a'),
      threadId,
      author,
      text: 'Rubbish sound',
    });
    expect(visit, 'rude words are masked', () => first.text, '******* sound');
    await open(visit, 'thread', { threadId });
    const mention = { commentId: newId(visit, 'b'), threadId, author, text: `See this, @${friend}`, atSeconds: 0 };
    await open(visit, 'comment', mention);
    await open(visit, 'comment', mention);
    await visit.pause(EVENT_WAIT_MS);
    const { comments } = await open(visit, 'thread', { threadId });
    expect(visit, 'the thread is whole and in order', () => comments.map(({ text }) => text), [
      mention.text,
      first.text,
    ]);
    const { notices } = await open(visit, 'inbox', { name: friend.toLowerCase() });
    expect(visit, 'the friend is told once', () => notices, [`${author} mentioned you`]);
  },
};

export const followAndLeave: Journey = {
  name: 'follow-and-leave',
  weight: 11,
  through: ['edge', 'social', 'notifier', 'db', 'cache', 'queue'],
  async run(visit) {
    const follow = { followerId: newId(visit, 'fan'), channelId: newId(visit, 'channel'), muted: false };
    const { followerId, channelId } = follow;
    await open(visit, 'follow', follow);
    const before = await open(visit, 'followers', { channelId });
    await visit.pause(EVENT_WAIT_MS);
    const { notices } = await open(visit, 'inbox', { name: channelId });
    expect(visit, 'the channel is told', () => notices, [`${followerId} follows you`]);
    await open(visit, 'unfollow', { followerId, channelId });
    const after = await open(visit, 'followers', { channelId });
    expect(visit, 'the follower comes and goes', () => [before.follows, after.follows], [[follow], []]);
  },
};
