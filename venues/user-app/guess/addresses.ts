import type { V1Service } from '@kubernetes/client-node';
import { nameOf } from '../../kubernetes/api/objects.ts';
import { anyWord, hyphenated, lastWord } from './words.ts';

/** Finds the Services that a text has the address of. A Service's name is often a plain word, which alone is no address. */

/** How far around a name its scheme, key and port are looked for. */
const CONTEXT_CHARS = 200;

const ADDRESS_KEY = lastWord(`(pg|db|mysql|redis)?host(s|-?names?)? addrs? address(es)? servers? endpoints? ur[li]s?
  upstreams? brokers? dsn connection-string`);
/** These hold names that the workload answers to, or that it passes on to a browser. */
const NOT_CALLED_KEY =
  anyWord(`no-?proxy non-proxy allow(ed)? trusted cors origins? advertised? listen(ers)? bind public
  redirect callback server-name set-header images?`);
/** The "host" of such a URL is a bucket, a file or an image. */
const NO_HOST_SCHEME = /^(s3a?|gs|file|unix|sqlite3?|oci|docker)$/;

const SCHEME = /([a-z][a-z\d+]*):\/\/(?:[^\s/]*@)?(?:[\w.:-]+,)*$|(dns):\/\/\/$/i;
/** A key, and then at most the earlier hosts of a list. */
const KEY = /([a-z_][\w.-]*)["']?(?:\s*[:=]\s*|\s+)(?:\[\s*)?(?:["']?[\w.:-]+["']?,\s*)*["']?$/i;
const LINE_KEY = /^[\s"'-]*([\w.-]+)["']?\s*[:=]/;

export interface Address {
  service: V1Service;
  port: number | undefined;
  scheme: string | undefined;
  /** The name of the setting, hyphenated. */
  key: string;
}

export type ServiceFinder = (host: string) => V1Service | undefined;

export function isAddressKey(key: string): boolean {
  return ADDRESS_KEY.test(hyphenated(key)) && !NOT_CALLED_KEY.test(hyphenated(key));
}

export function isHeadless({ spec }: V1Service): boolean {
  return spec?.clusterIP === 'None';
}

/** A headless Service leads straight to its pods, on whatever port they listen. */
export function hasPort(service: V1Service, port: number): boolean {
  return (service.spec?.ports ?? []).some(
    (each) => each.port === port || (isHeadless(service) && each.targetPort === port),
  );
}

/** Resolves a host as the cluster's DNS does for a pod of the namespace. */
export function serviceFinder(services: readonly V1Service[], namespace: string): ServiceFinder {
  const byName = new Map(services.map((service) => [nameOf(service), service]));
  const isLocal = ([space = namespace, svc = 'svc']: readonly string[]): boolean =>
    space === namespace && svc === 'svc';
  return (host) => {
    const [first = '', ...rest] = host.toLowerCase().replace(/\.$/, '').split('.');
    if (byName.has(first) && isLocal(rest)) return byName.get(first);
    const ofPod = /-\d+$/.test(first) ? byName.get(rest[0] ?? '') : undefined;
    return ofPod && isLocal(rest.slice(1)) ? ofPod : undefined;
  };
}

export function addressesIn(text: string, find: ServiceFinder): Address[] {
  // In nginx, the name of an upstream block hides a Service of that name.
  const upstreams = new Set([...text.matchAll(/\bupstream\s+([\w.-]+)\s*\{/g)].map(([, name]) => name));
  const addresses: Address[] = [];
  let listKey = '';
  for (const written of text.split(/\r\n?|\n/)) {
    const line = withoutComment(written);
    // An entry of a YAML list has the key of the line above the list.
    const keyed = /^\s*- +["']?[\w.:/@-]+["']?\s*$/.test(line) ? line.replace(/^\s*-/, () => `${listKey}:`) : line;
    listKey = LINE_KEY.exec(keyed.slice(0, CONTEXT_CHARS))?.[1] ?? '';
    for (const { 0: host, index } of keyed.matchAll(/\w[\w.-]*/g)) {
      const service = find(host);
      if (!service) continue;
      const before = keyed.slice(Math.max(0, index - CONTEXT_CHARS), index);
      const after = keyed.slice(index + host.length, index + host.length + CONTEXT_CHARS);
      const address = addressAt(service, host, before, after);
      const isUpstream = upstreams.has(host) && address?.port === undefined && address?.key !== 'server';
      if (address && !isUpstream) addresses.push(address);
    }
  }
  return addresses;
}

function withoutComment(line: string): string {
  const start = line.search(/^\s*(?:#|;|\/\/)|\s(?:#|\/\/)\s/);
  return start === -1 ? line : line.slice(0, start);
}

/** The address that a Service's name is part of, if it is part of any. */
function addressAt(service: V1Service, host: string, before: string, after: string): Address | undefined {
  // A scheme, a user's name or a password.
  if (/^:\/\/|^(:[^\s/@,"']*)?@/.test(after)) return undefined;
  const url = SCHEME.exec(before);
  const scheme = (url?.[1] ?? url?.[2])?.toLowerCase();
  const lead = before.slice(0, url?.index).replace(/([a-z][a-z\d+]*:\/\/[^\s,]*,\s*)+$/i, '');
  const key = hyphenated(KEY.exec(lead)?.[1]);
  if (NOT_CALLED_KEY.test(key) || NO_HOST_SCHEME.test(scheme ?? '')) return undefined;
  const [, gap, digits] = /^(:| )(\d{1,5})(?![\w.-])/.exec(after) ?? [];
  const isOwnPort = digits !== undefined && hasPort(service, Number(digits));
  const address = { service, scheme, key, port: gap === ':' || isOwnPort ? Number(digits) : undefined };
  if (scheme) return address;
  // A part of a path, or the name of a variable.
  if (/(\/|\$[({]?)$/.test(before)) return undefined;
  const isValue = /^($|["'\s,;)\]}/]|:[\d$])/.test(after) && !/^["']?\s*(=|:\s|:$|\{)/.test(after);
  const isHostFlag = key === 'h' && /-h\s*$/.test(before);
  return isOwnPort || /\.svc(\.|$)/.test(host) || (isValue && (isAddressKey(key) || isHostFlag)) ? address : undefined;
}
