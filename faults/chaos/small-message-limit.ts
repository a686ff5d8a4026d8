import { chaos, wrongStoreSetting } from '../chaos.ts';

export const smallMessageLimit = chaos({
  name: 'small-message-limit',
  summary: 'The queue refuses all but the shortest messages.',
  category: 'store-setup',
  sites: () => [wrongStoreSetting('queue', 'max_message_bytes', 128)],
});
