import { BlockList, isIP } from 'node:net';
import { InputError } from './errors.ts';

/** The proxy variables of the environment. */

const THIS_MACHINE = ['localhost', '127.0.0.0/8', '::1'];

export function proxyVariable(name: 'HTTP_PROXY' | 'HTTPS_PROXY' | 'NO_PROXY'): string {
  return (process.env[name.toLowerCase()] || process.env[name] || '').trim();
}

/** Empty if the variable is not set. The address may hold a password, so no message repeats it. */
export function proxyIn(name: 'HTTP_PROXY' | 'HTTPS_PROXY'): string {
  const given = proxyVariable(name);
  const url = given === '' || given.includes('://') ? given : `http://${given}`;
  if (url && !(URL.canParse(url) && /^(https?|socks5?):/i.test(url)))
    throw new InputError(`${name} is not a proxy's address; write it as http://proxy.example.com:8080`);
  return url;
}

/** The proxy through which kubectl would reach a server, if any. */
export function proxyFor(server: URL): string | undefined {
  const secure = server.protocol === 'https:';
  const host = server.hostname.replace(/^\[|\]$/g, '');
  const port = server.port || (secure ? '443' : '80');
  const direct = [...THIS_MACHINE, ...proxyVariable('NO_PROXY').toLowerCase().split(',')];
  if (direct.some((entry) => covers(entry.trim(), host, port))) return undefined;
  return proxyIn(secure ? 'HTTPS_PROXY' : 'HTTP_PROXY') || undefined;
}

/** An entry of NO_PROXY is `*`, a CIDR range, or an address or a domain with an optional port. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*' || entry === host) return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network !== undefined) return isInRange(host, network, Number(bits));
  const [, name, itsPort = port] = /^\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (name === undefined || itsPort !== port) return false;
  return name === host || (!isIP(host) && host.endsWith(name.replace(/^(\*?\.)?/, '.')));
}

function isInRange(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (version === 0 || isIP(host) !== version || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const range = new BlockList();
  range.addSubnet(network, bits, family);
  return range.check(host, family);
}
