import type { Activity } from '../agent-runtime/transcript.ts';
import { clockTime } from '../common/duration.ts';

const MAX_CHARS = { said: 400, shown: 160 };
const MAX_OUTPUT_LINES = 1000;

/** Turns what an agent does into lines for `--verbose`. They still have to be made printable. */
export class VerboseLines {
  /** Of the program's output in this invocation. */
  #outputLines = 0;

  of(activity: Activity): string[] {
    switch (activity.kind) {
      case 'start':
        this.#outputLines = 0;
        return [`${clockTime(activity.atMs)}  invocation ${activity.invocation}`];
      case 'call': {
        const { atMs, tool, arguments: args, reply } = activity;
        const answer = reply.ok ? JSON.stringify(reply.result) : `${reply.error.kind}: ${reply.error.message}`;
        const call = cut(`${tool} ${JSON.stringify(args)}`, MAX_CHARS.said);
        return [`${clockTime(atMs)}    ${call}`, ...said('reply', answer, MAX_CHARS.shown)];
      }
      case 'line':
        if (++this.#outputLines <= MAX_OUTPUT_LINES) return said(activity.stream, activity.text);
        return this.#outputLines === MAX_OUTPUT_LINES + 1
          ? said('…', "the rest of this invocation's output is not shown")
          : [];
      case 'reply':
        return said('model', activity.message);
      case 'reported':
        return activity.messages.flatMap(({ role, content }) => (role === 'assistant' ? said('model', content) : []));
      case 'end':
        return [`${clockTime(activity.atMs)}  ${activity.outcome}`, ...said('error', activity.error ?? '')];
      default:
        return [];
    }
  }
}

function said(who: string, text: string, maxChars = MAX_CHARS.said): string[] {
  return text.trim() === '' ? [] : [`${' '.repeat(11)}${who}: ${cut(text, maxChars)}`];
}

/** On one line, so that an agent's words cannot pass for the harness's. */
function cut(text: string, maxChars: number): string {
  const start = text.slice(0, maxChars).replace(/[\r\n\t]+/g, ' ');
  return text.length > maxChars ? `${start.toWellFormed()}…` : start;
}
