import { code } from '../code.ts';

export const needlessWait = code({
  name: 'needless-wait',
  summary: 'A pause meant for the rare case is taken in the common one.',
  sites: {
    shop: [
      {
        file: 'auth/index.js',
        in: 'login',
        edits: [
          [
            '  await ctx.cache.delete(`attempts:${email}`);',
            `  await ctx.sleep(attempts * 500);
  await ctx.cache.delete(\`attempts:\${email}\`);`,
          ],
        ],
      },
    ],
    stream: [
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
    rail: [
      {
        file: 'tax/index.js',
        in: 'included',
        edits: [
          [
            "  const percent = ctx.config('vat.percent');",
            `  await ctx.sleep(Math.min(cents, 900));
  const percent = ctx.config('vat.percent');`,
          ],
        ],
      },
      {
        file: 'acquirer/index.js',
        in: 'authorize',
        edits: [
          [
            "  if (card.endsWith('0002')) throw",
            `  if (amountCents > 1000) await ctx.sleep(BANK_MS * 6);
  if (card.endsWith('0002')) throw`,
          ],
        ],
      },
    ],
  },
});
