import OpenAI from 'openai';
import type { ModelSettings } from '../settings.ts';
import { OPENAI_URL } from './provider.ts';

/** Retries and timeouts are the harness's own, so that their time is not charged to the agent. */
export function openaiClient({ baseUrl = OPENAI_URL, pacing }: ModelSettings, apiKey: string): OpenAI {
  return new OpenAI({ apiKey, baseURL: baseUrl, maxRetries: 0, timeout: 2 * pacing.timeoutMs, logLevel: 'off' });
}
