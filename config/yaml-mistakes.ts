import { type Document, Scalar, visit, type visitor, type YAMLError } from 'yaml';

/** Finds what is wrong with a YAML file, and names the cause where an editor or a web page is the likely one. */

export interface Mistake {
  offset: number;
  problem: string;
}

const NO_BREAK_SPACE = 'has a no-break space (U+00A0) where YAML needs a plain one; type the spaces again';
const CURLY_QUOTES = `has curly quotes, which YAML takes as part of the value; write straight ones (" or ')`;

/** A no-break space in a line's indentation, after its dashes, or after its key. */
const MISPLACED_SPACE = /^[ \t-]*(?:\w[\w -]*:)?\u00a0/gm;

export function firstMistake(text: string, documents: readonly Document[]): Mistake | undefined {
  const [error] = documents.flatMap(({ errors }) => errors);
  const mistakes = [...lookAlikes(text, documents), ...(error ? [mistakeOf(error, text)] : [])];
  return mistakes.sort((a, b) => lineStart(text, a.offset) - lineStart(text, b.offset))[0];
}

/** The first characters that look like YAML's own. To the parser they are letters, so it would misread the file silently. */
function lookAlikes(text: string, documents: readonly Document[]): Mistake[] {
  const found: Mistake[] = [];
  const isLiteral = new Uint8Array(text.length);
  const visitor: visitor = {
    Scalar(role, { type, source = '', range }) {
      const [offset = 0, end = 0] = range ?? [];
      if (type !== Scalar.PLAIN) isLiteral.fill(1, offset, end);
      else if (found.length > 0) return;
      else if (/^[“„‘]/.test(source) && (role === 'key' || /[“”’]$/.test(source)))
        found.push({ offset, problem: CURLY_QUOTES });
      else if (role === 'key' && /^\u00a0|:\u00a0/.test(source)) found.push({ offset, problem: NO_BREAK_SPACE });
    },
  };
  for (const document of documents) visit(document, visitor);
  for (const { index } of text.matchAll(MISPLACED_SPACE))
    if (!isLiteral[index]) return [...found, { offset: index, problem: NO_BREAK_SPACE }];
  return found;
}

function mistakeOf({ code, message, pos: [offset] }: YAMLError, text: string): Mistake {
  const line = lineOf(text, offset);
  if (code === 'DUPLICATE_KEY') return { offset, problem: 'this field is given twice; keep one' };
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return { offset, problem: 'is indented with a tab, which YAML does not allow; indent with spaces' };
  if (/^\s*```/.test(line)) return { offset, problem: 'is a Markdown fence; delete this line' };
  return { offset, problem: `this is not valid YAML (${message})` };
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function lineOf(text: string, offset: number): string {
  return text.slice(lineStart(text, offset)).split('\n', 1)[0] ?? '';
}
