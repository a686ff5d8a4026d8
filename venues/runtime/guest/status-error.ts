/** An error with an HTTP status. It has no stack: that would show the host's paths, and costs more than a whole call. */
export function statusError(status: number, message: string): Error {
  return Object.assign(Object.create(Error.prototype) as Error, { message: String(message), status });
}
