import { config } from '../config.ts';

export const wrongTopic = config({
  name: 'wrong-topic',
  summary: 'Events are published to a topic that nobody reads.',
  part: 'queue',
  zones: 'one',
  settings: {
    stream: {
      uploads: { 'events.topic': 'uploads.completed' },
      inspector: { 'events.topic': 'media.probed' },
      transcoder: { 'events.topic': 'renditions.encoded' },
      library: { 'events.topic': 'video.live' },
      social: { 'events.topic': 'channel.subscribed' },
      progress: { 'events.topic': 'watch.progressed' },
    },
  },
});
