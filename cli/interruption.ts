/** Aborts at Ctrl-C or SIGTERM, so that a command can end in good order. */
export function interruption(): AbortSignal {
  const stop = new AbortController();
  // The handlers stay to the end: npm passes a terminal's Ctrl-C on, so one key press can arrive twice.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort('interrupted'));
  return stop.signal;
}
