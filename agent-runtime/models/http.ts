import { EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import { proxyIn, proxyVariable } from '../../common/proxy.ts';
import type { Pacing } from '../settings.ts';

const MAX_REPLY_BYTES = 16 * 2 ** 20;
const THIS_MACHINE = 'localhost,127.0.0.1,[::1]';

interface HttpOptions {
  fetch: typeof globalThis.fetch;
  maxRetries: number;
  timeout: number;
  logLevel: 'off';
}

/**
 * The options of every SDK's client. Retries and timeouts are the harness's own, so that their time is not charged to the
 * agent. Node's own `fetch` would ignore the proxy variables, and give up after five minutes.
 */
export function httpOptions({ timeoutMs }: Pacing): HttpOptions {
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: MAX_REPLY_BYTES,
    httpProxy: proxyIn('HTTP_PROXY'),
    httpsProxy: proxyIn('HTTPS_PROXY'),
    noProxy: proxyVariable('NO_PROXY') === '*' ? '*' : `${proxyVariable('NO_PROXY')},${THIS_MACHINE}`,
    // Many proxies open tunnels only for HTTPS.
    proxyTunnel: false,
  });
  const send = (url: string, init: RequestInit): unknown => fetch(url, { ...init, dispatcher });
  return { fetch: send as HttpOptions['fetch'], maxRetries: 0, timeout: 2 * timeoutMs, logLevel: 'off' };
}
