import { comparisonBlocks, comparisonCsv } from '../reports/comparison.ts';
import { asMarkdown, forTerminal } from '../reports/document.ts';
import type { Comparison } from '../scoring/compare/comparison.ts';

export const FORMATS = ['terminal', 'markdown', 'csv', 'json', 'html'] as const;
export type Format = (typeof FORMATS)[number];

export const FORMAT_OF_SUFFIX: Readonly<Record<string, Format>> = {
  '.txt': 'terminal',
  '.md': 'markdown',
  '.csv': 'csv',
  '.json': 'json',
  '.html': 'html',
  '.htm': 'html',
};

export async function formatted(comparison: Comparison, format: Format): Promise<string> {
  if (format === 'html') return (await import('../reports/html/comparison-page.ts')).comparisonPage(comparison);
  if (format === 'json') return `${JSON.stringify(comparison)}\n`;
  if (format === 'csv') return comparisonCsv(comparison);
  return (format === 'markdown' ? asMarkdown : forTerminal)(comparisonBlocks(comparison));
}
