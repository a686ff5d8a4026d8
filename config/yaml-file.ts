import { type Document, isMap, isNode, isScalar, Lexer, LineCounter, Parser, parseDocument, visit } from 'yaml';
import { InputError, messageOf } from '../common/errors.ts';
import { MAX_NESTING } from '../common/nesting.ts';
import { lineAt, readText, refuseFence } from './text-file.ts';
import { firstMistake, lineOf } from './yaml-mistakes.ts';

const MAX_ALIASES = 100;

export type Path = readonly PropertyKey[];

/** A parsed YAML file, with the line of each value. */
export interface YamlFile {
  path: string;
  /** Keys are in lower case without `-`, `_` or spaces, and numbers and booleans are as typed, so all values are text. */
  value: unknown;
  /** `file:line`, of the nearest thing on the path that exists. */
  locate(path: Path): string;
  /** The last key of a path, as it was typed. */
  spelling(path: Path): string;
}

export function normalKey(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, '');
}

/** Reads and parses a YAML file. Keys and values under one of the `verbatim` keys keep their spelling and their YAML types. */
export function readYamlFile(path: string, verbatim: readonly string[] = []): YamlFile {
  const lineCounter = new LineCounter();
  const text = readYamlText(path);
  const sameKey = (a: unknown, b: unknown): boolean =>
    isScalar(a) && isScalar(b) && normalKey(String(a.value)) === normalKey(String(b.value));
  const document: Document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: sameKey,
    merge: true,
  });
  const at = (offset: number | undefined): string => `${path}:${lineCounter.linePos(offset ?? 0).line}`;
  refuseMistakes(path, text, [document]);
  visit(document, {
    Pair(_role, { key }) {
      if (!isScalar(key) || !verbatim.includes(normalKey(String(key.value)))) return undefined;
      key.value = normalKey(String(key.value));
      return visit.SKIP;
    },
    Scalar(role, node) {
      if (role === 'key' && node.source !== '<<') node.value = normalKey(String(node.value));
      else if (node.value !== null && typeof node.value !== 'symbol') node.value = node.source ?? node.value;
    },
  });
  const keyNode = (keys: Path): unknown => {
    const parent = keys.length === 1 ? document.contents : document.getIn(keys.slice(0, -1), true);
    return isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1))?.key
      : document.getIn(keys, true);
  };
  const locate = (keys: Path): string => {
    const node = keys.length === 0 ? document.contents : keyNode(keys);
    return isNode(node) || keys.length === 0 ? at(isNode(node) ? node.range?.[0] : 0) : locate(keys.slice(0, -1));
  };
  const spelling = (keys: Path): string => {
    const node = keyNode(keys);
    return (isScalar(node) ? node.source : undefined) ?? String(keys.at(-1));
  };
  try {
    return { path, value: document.toJS({ maxAliasCount: MAX_ALIASES }), locate, spelling };
  } catch (failure) {
    throw new InputError(`${path}: ${messageOf(failure)}`);
  }
}

export function readYamlText(path: string, maxMiB?: number): string {
  // YAML reads every kind of line end as a line feed, but the parser does not know a lone carriage return.
  const text = readText(path, { maxMiB }).replace(/\r\n?/g, '\n');
  refuseFence(path, text);
  requireShallow(path, text);
  return text;
}

export function refuseMistakes(path: string, text: string, documents: readonly Document[]): void {
  const mistake = firstMistake(text, documents);
  if (!mistake) return;
  const line = lineOf(text, mistake.offset).trim().slice(0, 80);
  throw new InputError(`${path}:${lineAt(text, mistake.offset)}: ${JSON.stringify(line)}: ${mistake.problem}`);
}

/** Building the document recurses, so the depth is checked first, on the parser's own stack. */
function requireShallow(path: string, text: string): void {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.filter((token) => 'items' in token).length <= MAX_NESTING) continue;
    const line = lineAt(text, parser.offset);
    throw new InputError(`${path}:${line}: is nested over ${MAX_NESTING} deep, which no setting needs`);
  }
}
