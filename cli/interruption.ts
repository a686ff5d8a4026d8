/** Aborts at Ctrl-C or SIGTERM, or at the signals given, so that a command can end in good order. */
export function interruption(
  signals: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM'],
  reason = 'interrupted',
): AbortSignal {
  const stop = new AbortController();
  // The handlers stay to the end: npm passes a terminal's Ctrl-C on, so one key press can arrive twice.
  for (const signal of signals) process.on(signal, () => stop.abort(reason));
  return stop.signal;
}
