/** Text from a bundle or an agent, with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${(character.codePointAt(0) ?? 0).toString(16).padStart(4, '0')}`,
  );
}

/** Columns two spaces apart. The first `leftColumns` are aligned left, and the rest right. */
export function table(rows: readonly (readonly string[])[], leftColumns = 1): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (column: number): number =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_, column) => widthOf(column));
  return cells.map((row) =>
    row
      .map((cell, column) =>
        column < leftColumns ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0),
      )
      .join('  ')
      .trimEnd(),
  );
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
