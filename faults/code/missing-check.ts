import { code } from '../code.ts';

export const missingCheck = code({
  name: 'missing-check',
  summary: 'A check is dropped, so what should be refused goes through.',
  sites: {
    stream: [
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
        file: 'feeds/index.js',
        in: 'onVideoPublished',
        edits: [['if (muted) continue;', 'if (muted) ctx.log.debug(`${followerId} has muted ${channelId}`);']],
      },
      {
        file: 'progress/index.js',
        in: 'beat',
        edits: [['  if (tick.sequence < last.sequence) return { positionMs: last.positionMs };\n', '']],
      },
    ],
    rail: [
      { file: 'sso/index.js', in: 'login', edits: [['if (customer?.pin !== pin)', 'if (!customer || !pin)']] },
      {
        file: 'timetable/index.js',
        in: 'next',
        edits: [['train.days.includes(dayType))', 'train.days.length > 0 && dayType)']],
      },
      {
        file: 'demand/index.js',
        in: 'percent',
        edits: [['minute >= from && minute < until', 'minute >= from && until']],
      },
      { file: 'railcards/index.js', in: 'percent', edits: [['card && date <= card.validUntil', 'card && date']] },
      {
        file: 'barcodes/index.js',
        in: 'decode',
        edits: [['signature !== signatures[0]', '!signature || !signatures[0]']],
      },
      {
        file: 'inspection/index.js',
        in: 'check',
        edits: [["  if (ticket.voided) return { verdict: 'refunded' };\n", '']],
      },
      { file: 'receipts/index.js', in: 'render', edits: [['order?.customerId !== customerId', '!order?.customerId']] },
    ],
  },
});
