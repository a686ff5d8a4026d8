import { readBundle } from '../../bundles/read.ts';
import { summaryOf, verdictsOf } from '../../reports/summary.ts';
import { forEachBundle, printJson } from '../exit.ts';
import { reviewedResultOf } from '../results.ts';

export async function score(paths: string[], { json, reasons }: { json?: boolean; reasons?: boolean }): Promise<void> {
  await forEachBundle(paths, (path) => {
    const result = reviewedResultOf(readBundle(path));
    if (json) printJson(result);
    else
      process.stdout.write(
        `${reasons ? `${verdictsOf(result)}\n` : ''}${summaryOf(result)}${paths.length > 1 ? '\n' : ''}`,
      );
  });
}
