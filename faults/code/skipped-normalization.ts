import { code } from '../code.ts';

export const skippedNormalization = code({
  name: 'skipped-normalization',
  summary: 'Input is used as typed, without being tidied first.',
  sites: {
    shop: [
      {
        file: 'search/index.js',
        in: 'termsOf',
        edits: [['text.toLowerCase().match(/[a-z]+/g)', 'text.match(/[a-z]+/gi)']],
      },
      {
        file: 'storefront/customer.js',
        in: 'login',
        edits: [['String(email).toLowerCase()', 'String(email).trim()']],
      },
    ],
  },
});
