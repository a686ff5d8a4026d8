import { printable } from './text.ts';

type Cell = string | number | boolean | null | undefined;

/** RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
export function asCsv(rows: readonly (readonly Cell[])[]): string {
  const cellOf = (cell: Cell): string => {
    if (typeof cell !== 'string') return String(cell ?? '');
    const text = printable(cell).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
    return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('');
}
