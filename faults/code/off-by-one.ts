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
    stream: [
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
    rail: [
      { file: 'calendar/index.js', in: 'dayType', edits: [['weekday === 0 ?', 'weekday === 7 ?']] },
      { file: 'timetable/index.js', in: 'next', edits: [['trains.slice(0, count)', 'trains.slice(0, count + 1)']] },
      { file: 'router/index.js', in: 'connect', edits: [['rides.length > 0', 'rides.length > 1']] },
      { file: 'boards/index.js', in: 'departures', edits: [['minutes[index] > 0', 'minutes[index] >= 0']] },
      {
        file: 'discounts/index.js',
        in: 'percentFor',
        edits: [["age < ctx.config('child.underAge')", "age <= ctx.config('child.underAge')"]],
      },
      {
        file: 'fleet/index.js',
        in: 'formation',
        edits: [['coaches: unit.coaches }', 'coaches: unit.coaches.slice(0, Math.max(1, unit.coaches.length - 1)) }']],
      },
      { file: 'risk/index.js', in: 'assess', edits: [['card.slice(0, 6)', 'card.slice(0, 5)']] },
      { file: 'refunds/index.js', in: 'termsOf', edits: [['days >= ctx.config', 'days > ctx.config']] },
    ],
  },
});
