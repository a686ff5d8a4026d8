import { code } from '../code.ts';

export const sharedState = code({
  name: 'shared-state',
  summary: "One request's data is kept in a top-level variable, where the next request finds it.",
  sites: {
    stream: [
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
    rail: [
      {
        file: 'currency/index.js',
        in: 'convert',
        edits: [
          [
            "/** @import { Route, Tables } from '../api.js' */\n",
            `/** @import { Route, Tables } from '../api.js' */
let step = 1;
`,
          ],
          [
            '  return { cents: Math.round(exact / rate.step) * rate.step };',
            `  if (rate.step > 1) step = rate.step;
  return { cents: Math.round(exact / step) * step };`,
          ],
        ],
      },
      {
        file: 'keys/index.js',
        in: 'digest',
        edits: [
          [
            "/** @import { Route } from '../api.js' */\n",
            `/** @import { Route } from '../api.js' */
let hash = 5381;
`,
          ],
          ['  let hash = 5381;\n', ''],
        ],
      },
    ],
  },
});
