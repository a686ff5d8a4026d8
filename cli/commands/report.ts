import { reportPathOf } from '../../bundles/beside.ts';
import { readBundle } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { runPage } from '../../reports/html/run-page.ts';
import { sealedView } from '../../reports/html/run-view.ts';
import { printable } from '../../reports/text.ts';
import { forEachBundle, printJson, printLines } from '../exit.ts';
import { writeOutput } from '../output.ts';
import { reviewedResultOf } from '../results.ts';

export async function report(paths: string[], { json, out }: { json?: boolean; out?: string }): Promise<void> {
  if (out !== undefined && paths.length > 1)
    throw new InputError('--out is for one bundle; without it, each report goes beside its own');
  await forEachBundle(paths, (path) => {
    const bundle = readBundle(path);
    const file = out ?? reportPathOf(path);
    writeOutput(file, runPage(sealedView(bundle, reviewedResultOf(bundle))));
    if (json) printJson({ bundle: path, report: file });
    else printLines([printable(file)]);
  });
}
