import { unique } from '../../common/collections.ts';
import { chaos, onStore } from '../chaos.ts';
import { listedSites } from '../sites.ts';

export const pausedTopic = chaos({
  name: 'paused-topic',
  summary: 'A topic takes messages and delivers none.',
  category: 'store-setup',
  sites: (app) =>
    unique(app.subscriptions.map(({ topic }) => topic))
      .filter((topic) => !listedSites(app).idleTopics?.includes(topic))
      .map((topic) =>
        onStore('queue', topic, { paused: true }, () => [
          { action: 'pause', topic },
          { action: 'resume', topic },
        ]),
      ),
});
