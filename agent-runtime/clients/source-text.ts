import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRODUCT_ROOT, PRODUCT_VERSION } from '../../common/product.ts';

/** What the writers of clients share. */

const WIDTH = 116;

export function agentTemplate(name: string): string {
  return readFileSync(join(PRODUCT_ROOT, 'templates', 'agent', name), 'utf8');
}

/** A client's template, with each of its lines `{{types}}` and `{{methods}}` filled in. */
export function filledClient(name: string, parts: { types: string; methods: string }): string {
  return agentTemplate(name)
    .replace('{{version}}', PRODUCT_VERSION)
    .replace(/^.*\{\{(types|methods)\}\}$/gm, (_, part: keyof typeof parts) => parts[part]);
}

/** Breaks a text between words, and puts `prefix` before each line. */
export function wrapped(text: string, prefix: string): string[] {
  const line = new RegExp(`\\S.{0,${WIDTH - prefix.length}}(?=\\s|$)|\\S+`, 'g');
  return (text.match(line) ?? []).map((each) => prefix + each.trimEnd());
}
