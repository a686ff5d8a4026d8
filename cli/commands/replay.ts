import { readBundle } from '../../bundles/read.ts';
import { type Replay, replay as replayBundle } from '../../orchestrator/run/replay.ts';
import { bar } from '../../reports/progress.ts';
import { clockTime, printable } from '../../reports/text.ts';
import { EXIT, exitWith, forEachBundle, printJson } from '../exit.ts';
import { StatusLine } from '../status-line.ts';

const EVENT_CHARS_SHOWN = 400;

export async function replay(paths: string[], { json }: { json?: boolean }): Promise<void> {
  await forEachBundle(paths, async (path) => {
    const bundle = readBundle(path);
    const endMs = Math.max(1, bundle.events.at(-1)?.atMs ?? 0);
    const status = new StatusLine();
    const result = await replayBundle(bundle, ({ atMs }) =>
      status.update(atMs / endMs, () => `${bar(Math.min(1, atMs / endMs))} replayed ${clockTime(atMs)}`),
    ).finally(() => status.clear());
    if (json) printJson(result);
    else process.stdout.write(`${linesOf(result).map(printable).join('\n')}\n`);
    if (!result.confirmed) exitWith(EXIT.failed);
  });
}

function linesOf({ bundle, events, evidenceSha256, difference }: Replay): string[] {
  if (!difference) {
    return [
      `${bundle}: confirmed, ${events} events, evidence ${evidenceSha256}`,
      '  The recorded inputs give this evidence. That does not prove which agent sent them.',
    ];
  }
  const shown = (event: string | null): string => event?.slice(0, EVENT_CHARS_SHOWN) ?? '(no event)';
  return [
    `${bundle}: DIFFERS at event ${difference.seq}`,
    `  sealed:   ${shown(difference.sealed)}`,
    `  replayed: ${shown(difference.replayed)}`,
  ];
}
