import type { Block } from '../document.ts';
import { type Content, type Markup, markup } from './markup.ts';

type Rows = readonly (readonly Content[])[];

/** The first row is the head. Columns after the first `leftColumns` hold figures. */
export function tableOf([head = [], ...rows]: Rows, leftColumns = 1): Markup {
  const align = (column: number): string => (column < leftColumns ? 'text' : 'figure');
  const headings = head.map((cell, column) => markup`<th scope="col" class="${align(column)}">${cell}</th>`);
  const body = rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td class="${align(column)}">${cell}</td>`)}</tr>`,
  );
  return markup`<div class="table"><table><thead><tr>${headings}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** Rows of a name and its value. */
export function factsOf(rows: Rows): Markup {
  return markup`<dl class="facts">${rows.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}

export function warningOf(text: string): Markup {
  return markup`<p class="warning"><b>Note</b> ${text}</p>`;
}

export function blocksOf(blocks: readonly Block[]): Markup[] {
  return blocks.map((block) => {
    if (block.kind === 'table') return tableOf(block.rows, block.leftColumns);
    if (block.kind === 'warning') return warningOf(block.text);
    return block.kind === 'heading' ? markup`<h2>${block.text}</h2>` : markup`<p class="quiet">${block.text}</p>`;
  });
}
