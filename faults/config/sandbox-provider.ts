import { config } from '../config.ts';

export const sandboxProvider = config({
  name: 'sandbox-provider',
  summary: "One zone is pointed at a provider's test system.",
  zones: 'one',
  settings: {
    stream: {
      license: { 'vault.environment': 'staging' },
      notifier: { 'delivery.gateway': 'test' },
    },
    rail: {
      realtime: { 'feed.source': 'simulator' },
      acquirer: { 'bank.environment': 'sandbox' },
    },
  },
});
