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
    stream: [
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
    rail: [
      { file: 'gateway/index.js', in: 'login', edits: [['email.toLowerCase()', 'email.trim()']] },
      {
        file: 'gateway/index.js',
        in: 'topUp',
        edits: [["request.card.replaceAll(' ', '')", "request.card.replace(' ', '')"]],
      },
      { file: 'stations/index.js', in: 'lookup', edits: [['code.toUpperCase()', 'code.trim()']] },
      { file: 'railcards/index.js', in: 'percent', edits: [['railcard.toUpperCase()', 'railcard.trim()']] },
    ],
  },
});
