// @ts-check
/**
 * A typed client for the tools of marathon {{version}}. It needs no package.
 *
 * `marathon init` generated this file. To renew it, delete it and run that command again.
 */
import { json } from 'node:stream/consumers';

/** @typedef {'invalid' | 'refused' | 'forbidden'} ErrorKind */

/**
 * @typedef {object} Reply
 * @property {unknown} [result]
 * @property {{ kind: ErrorKind, message: string }} [error]
 * @property {number} [secondsLeft]
 * @property {boolean} [truncated]
 */

/** A tool said no. */
export class ToolError extends Error {
  /**
   * @param {string} tool
   * @param {ErrorKind} kind
   * @param {string} message
   */
  constructor(tool, kind, message) {
    super(`${tool}: ${message}`);
    this.kind = kind;
  }
}

/** The invocation has ended, so no call can be made. */
export class InvocationOver extends Error {}

/** The briefing that marathon writes to a program's stdin. */
export function readBriefing() {
  return /** @type {Promise<Briefing>} */ (json(process.stdin));
}

// {{types}}

/** Has a method for each tool, which resolves to the tool's result or rejects with a ToolError. */
export class Client {
  #url;
  #token;
  /**
   * What was left of the invocation's budget at the last reply.
   * @type {number | undefined}
   */
  secondsLeft;
  /** Whether the last result was cut to fit. */
  truncated = false;

  constructor(url = process.env.MARATHON_URL, token = process.env.MARATHON_TOKEN) {
    if (!url || !token)
      throw new Error('MARATHON_URL and MARATHON_TOKEN are not set; start the agent with marathon run');
    this.#url = url;
    this.#token = token;
  }

  /**
   * Calls a tool by its name.
   * @param {string} tool
   * @param {object} [args]
   */
  async call(tool, args = {}) {
    const response = await fetch(`${this.#url}/tools/${tool}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' },
      body: JSON.stringify(args),
    });
    const { result, error, secondsLeft, truncated = false } = /** @type {Reply} */ (await response.json());
    if (response.status === 401 || response.status === 410) throw new InvocationOver(error?.message);
    this.secondsLeft = secondsLeft ?? this.secondsLeft;
    this.truncated = truncated;
    if (error) throw new ToolError(tool, error.kind, error.message);
    return result;
  }

  // {{methods}}
}
