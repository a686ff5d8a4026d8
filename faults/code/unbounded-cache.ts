import { code } from '../code.ts';

export const unboundedCache = code({
  name: 'unbounded-cache',
  summary: 'Something is remembered for every request and never forgotten, until the pod is killed for memory.',
  leaks: true,
  sites: {
    shop: [
      {
        file: 'search/index.js',
        in: 'query',
        edits: [
          [
            'const RELATED_COUNT = 4;',
            `const RELATED_COUNT = 4;
const recentQueries = new Map();`,
          ],
          [
            '  ctx.log.info(`${skus.length} matches for "${text}"`);',
            `  recentQueries.set(\`\${text}@\${ctx.now()}\`, best);
  ctx.log.info(\`\${recentQueries.size} queries seen, latest "\${text}"\`);`,
          ],
        ],
      },
      {
        file: 'pricing/index.js',
        in: 'quote',
        edits: [
          [
            'const RULES_MS = 2;',
            `const RULES_MS = 2;
const issuedQuotes = [];`,
          ],
          [
            '  let subtotalCents = 0;',
            `  issuedQuotes.push({ items, currency, unit, atMs: ctx.now() });
  let subtotalCents = 0;`,
          ],
        ],
      },
      {
        file: 'cart/index.js',
        in: 'save',
        edits: [
          [
            "/** @type {Route<'cart', 'setItem'>} */",
            `const lastSaved = new Map();

/** @type {Route<'cart', 'setItem'>} */`,
          ],
          [
            "  const ttlMs = ctx.config('cart.ttlSeconds') * 1000;",
            `  lastSaved.set(cartId, { items, text: JSON.stringify(items) });
  const ttlMs = ctx.config('cart.ttlSeconds') * 1000;`,
          ],
        ],
      },
      {
        file: 'auth/index.js',
        in: 'login',
        edits: [
          [
            'const ATTEMPT_WINDOW_MS = 60_000;',
            `const ATTEMPT_WINDOW_MS = 60_000;
const sessions = new Map();`,
          ],
          [
            '  ctx.log.info(`login by ${user.userId}`);',
            `  sessions.set(claims, { user, email, issuedMs, expiresMs });
  ctx.log.info(\`login by \${user.userId}\`);`,
          ],
        ],
      },
      {
        file: 'notification/index.js',
        in: 'deliver',
        edits: [
          [
            'const TEMPLATE_MS = 4;',
            `const TEMPLATE_MS = 4;
const outbox = new Map();`,
          ],
          [
            '  await ctx.cpu(TEMPLATE_MS);',
            `  await ctx.cpu(TEMPLATE_MS);
  outbox.set(eventId, { message, rendered: JSON.stringify(message) });`,
          ],
        ],
      },
      {
        file: 'payment/index.js',
        in: 'authorize',
        edits: [
          [
            'const ISSUER_ROUND_TRIP_MS = 25;',
            `const ISSUER_ROUND_TRIP_MS = 25;
const auditTrail = [];`,
          ],
          [
            '  await ctx.sleep(ISSUER_ROUND_TRIP_MS);',
            `  auditTrail.push({ paymentId, amountCents, line: \`\${new Date().toISOString()} authorizing \${amountCents} for \${paymentId}\` });
  await ctx.sleep(ISSUER_ROUND_TRIP_MS);`,
          ],
        ],
      },
    ],
    stream: [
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
    rail: [
      {
        file: 'sso/index.js',
        in: 'login',
        edits: [
          [
            "/** @import { Route } from '../api.js' */\n",
            `/** @import { Route } from '../api.js' */
const issued = new Map();
`,
          ],
          [
            '  return { token: `${claims}.${signatures[0]}` };',
            `  issued.set(claims, { customer, signatures });
  return { token: \`\${claims}.\${signatures[0]}\` };`,
          ],
        ],
      },
      {
        file: 'planner/index.js',
        in: 'plan',
        edits: [
          [
            "/** @import { Context, Route } from '../api.js' */\n",
            `/** @import { Context, Route } from '../api.js' */
const planned = new Map();
`,
          ],
          [
            '  return { steps, minutes:',
            `  planned.set(\`\${JSON.stringify(request)}@\${ctx.now()}\`, { rides, steps });
  return { steps, minutes:`,
          ],
        ],
      },
      {
        file: 'quotes/index.js',
        in: 'quote',
        edits: [
          [
            "/** @import { Route } from '../api.js' */\n",
            `/** @import { Route } from '../api.js' */
const quoted = [];
`,
          ],
          [
            "  const fare = await ctx.call('fares', 'price', journey);",
            `  quoted.push({ journey, passengers });
  const fare = await ctx.call('fares', 'price', journey);`,
          ],
        ],
      },
    ],
  },
});
