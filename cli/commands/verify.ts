import { MEMBER } from '../../bundles/manifest.ts';
import { verifyBundle } from '../../bundles/verify.ts';
import { printable } from '../../reports/text.ts';
import { EXIT, exitWith, forEachBundle, printJson } from '../exit.ts';

export async function verify(paths: string[], { json }: { json?: boolean }): Promise<void> {
  await forEachBundle(paths, (path) => {
    const { manifest, members, problems } = verifyBundle(path);
    const verified = problems.length === 0;
    const evidenceSha256 = manifest?.members[MEMBER.events] ?? null;
    const lines = verified
      ? [`${path}: verified, ${members.size} members, evidence ${evidenceSha256}`]
      : [`${path}: FAILED`, ...problems.map((problem) => `  ${problem}`)];
    if (json) printJson({ bundle: path, verified, evidenceSha256, problems });
    else process.stdout.write(`${lines.map(printable).join('\n')}\n`);
    if (!verified) exitWith(EXIT.failed);
  });
}
