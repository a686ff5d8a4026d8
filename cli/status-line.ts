const REDRAW_MS = 100;
/** Where stderr is no terminal, a line is written at each tenth of the way, or after this long. */
const LOG_EVERY_MS = 60_000;

/** Live progress on stderr: one line redrawn in a terminal, and a few plain lines anywhere else. */
export class StatusLine {
  #shownMs = performance.now();
  #tenth = 0;

  update(fraction: number, line: () => string): void {
    const { stderr } = process;
    const nowMs = performance.now();
    const tenth = Math.floor(fraction * 10);
    const due = stderr.isTTY
      ? nowMs - this.#shownMs >= REDRAW_MS
      : tenth > this.#tenth || nowMs - this.#shownMs >= LOG_EVERY_MS;
    if (!due) return;
    this.#shownMs = nowMs;
    this.#tenth = tenth;
    stderr.write(stderr.isTTY ? `\r\x1b[K${line().slice(0, (stderr.columns || 80) - 1)}` : `${line()}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
