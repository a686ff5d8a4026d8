const KEPT_CHARS = 16_000;
const MAX_LINE_CHARS = 2 ** 22;

/** A process's output, of which the start and the end are kept however much there is. */
export class Output {
  readonly #onLine: ((line: string) => void) | undefined;
  #head = '';
  #tail = '';
  #chars = 0;
  #line = '';

  constructor(onLine?: (line: string) => void) {
    this.#onLine = onLine;
  }

  add(piece: string): void {
    const room = KEPT_CHARS - this.#head.length;
    this.#head += piece.slice(0, room);
    this.#tail = (this.#tail + piece.slice(room)).slice(-KEPT_CHARS);
    this.#chars += piece.length;
    if (!this.#onLine) return;
    const lines = (this.#line + piece).split('\n');
    this.#line = (lines.pop() ?? '').slice(0, MAX_LINE_CHARS);
    for (const line of lines) this.#onLine(line);
  }

  /** Hands over a last line that has no line break. */
  endLine(): void {
    if (this.#line) this.#onLine?.(this.#line);
    this.#line = '';
  }

  /** Words at the cuts are dropped, since a part of a secret would not be redacted. */
  toString(): string {
    const omitted = this.#chars - this.#head.length - this.#tail.length;
    if (omitted === 0) return this.#head + this.#tail;
    return `${this.#head.replace(/\S{1,500}$/, '')}\n[about ${omitted} characters left out]\n${this.#tail.replace(/^\S{1,500}/, '')}`;
  }
}
