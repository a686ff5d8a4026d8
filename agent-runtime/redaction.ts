import { randomBytes } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';
import { unique } from '../common/collections.ts';
import type { Secrets } from './settings.ts';

/** Anything shorter is a setting such as DEBUG=1, whose redaction would spoil innocent text. */
const MIN_SECRET_CHARS = 8;
const TOKENS = /marathon_[0-9a-f]{48}/g;
/** A regular expression has a size limit, so a longer secret is matched in pieces. */
const MAX_PIECE_CHARS = 200;
/** What begins an escape. It is doubled where the escaped text has been put into JSON. */
const BACKSLASH = String.raw`\\{1,2}`;
const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '\n': `${BACKSLASH}n`,
  '\r': `${BACKSLASH}r`,
  '\t': `${BACKSLASH}t`,
  '\b': `${BACKSLASH}b`,
  '\f': `${BACKSLASH}f`,
  '\\': String.raw`\\{4}|\\{2}`,
  '/': `${BACKSLASH}/`,
  '"': String.raw`\\{1,3}"|&quot;`,
  "'": `${BACKSLASH}'|&apos;`,
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  ' ': String.raw`\+`,
};

export type Redact = (text: string) => string;

/** A token for the gateway, of a form that is always redacted. */
export function newToken(): string {
  return `marathon_${randomBytes(24).toString('hex')}`;
}

/** Takes secrets out of plain text, and out of JSON without breaking it, however their characters are escaped. */
export function redactor({ apiKey, environment = {}, variables = {}, url, token }: Secrets): Redact {
  const address = url === undefined ? undefined : new URL(url);
  const values = [
    apiKey,
    token,
    ...Object.values(environment),
    ...Object.values(variables),
    address?.password,
    address && percentDecoded(address.password),
    ...(address?.searchParams.values() ?? []),
  ].flatMap((secret) =>
    secret && secret.length >= MIN_SECRET_CHARS ? [secret, secret.normalize('NFC'), secret.normalize('NFD')] : [],
  );
  const patterns = unique(values)
    .sort((a, b) => b.length - a.length)
    .flatMap(piecesOf)
    .map((piece) => new RegExp(piece.map(spellingsOf).join(''), 'g'));
  return (text) => [...patterns, TOKENS].reduce((rest, pattern) => rest.replace(pattern, '[redacted]'), text);
}

/** For text that is shown a line at a time, in which a secret of several lines, such as a private key, is never whole. */
export function lineRedactor(secrets: Secrets): Redact {
  const values = [secrets.environment, secrets.variables].flatMap((each) => Object.values(each ?? {}));
  const lines = values.flatMap((value) => [value, ...value.split(/\r?\n/)]);
  return redactor({ ...secrets, variables: {}, environment: Object.fromEntries(lines.entries()) });
}

/** A copy of plain data with every string and key redacted. */
export function redacted<T>(redact: Redact, value: T): T {
  const json = JSON.stringify(value, (_, each: unknown) => {
    if (typeof each === 'string') return redact(each);
    if (typeof each !== 'object' || each === null || Array.isArray(each)) return each;
    return Object.fromEntries(Object.entries(each).map(([key, member]) => [redact(key), member]));
  });
  return JSON.parse(json ?? 'null') as T;
}

/** Redacts a file's content, and leaves every other byte as it is, since Latin-1 has one character for each byte. */
export function redactedBytes(redact: Redact, content: Buffer): Buffer {
  return Buffer.from(redact(content.toString('latin1')), 'latin1');
}

/** A secret's characters, in pieces of about equal length. */
function piecesOf(secret: string): string[][] {
  const characters = Array.from(secret);
  const count = Math.ceil(characters.length / MAX_PIECE_CHARS);
  const edge = (index: number): number => Math.floor((index * characters.length) / count);
  return Array.from({ length: count }, (_, index) => characters.slice(edge(index), edge(index + 1)));
}

/** A pattern for one character: itself, its UTF-8 bytes, or an escape of JSON, Python, a shell, a URL or HTML. */
function spellingsOf(character: string): string {
  if (/[a-z0-9]/i.test(character)) return character;
  const point = character.codePointAt(0) ?? 0;
  const bytes = [...Buffer.from(character)];
  const units = character.split('').map((unit) => unit.charCodeAt(0));
  const each = (values: number[], spell: (value: number) => string): string => values.map(spell).join('');
  const literal = (unit: number): string => `\\u${unit.toString(16).padStart(4, '0')}`;
  const itself = each(units, literal);
  const spellings = [
    each(units, (unit) => `${BACKSLASH}u${hex(unit, 4)}`),
    `${BACKSLASH}(?:U${hex(point, 8)}|x${hex(point, 2)})`,
    each(bytes, (byte) => `${BACKSLASH}(?:x${hex(byte, 2)}|${byte.toString(8).padStart(3, '0')})`),
    each(bytes, (byte) => `%${hex(byte, 2)}`),
    `&#(?:0*${point}|x0*${hex(point, 1)});`,
    SHORT_ESCAPES[character],
    point > 0x7f && each(bytes, literal),
    itself,
  ];
  return `(?:${spellings.filter(Boolean).join('|')})`;
}

/** A pattern for a number in hexadecimal, in either case. */
function hex(value: number, digits: number): string {
  return value
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
