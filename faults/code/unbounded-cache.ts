import { code } from '../code.ts';

export const unboundedCache = code({
  name: 'unbounded-cache',
  summary: 'Something is remembered for every request and never forgotten, until the pod is killed for memory.',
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
  },
});
