/** Test doubles for services' unit tests. They answer at once, from plain objects. */

/**
 * A context over fake tables, settings and services. `calls` maps "service.route" to a function of the input.
 * Afterwards `tables`, `cached`, `called` and `published` show what the code did.
 */
export function fakeContext({ tables = {}, config = {}, calls = {}, nowMs = 1_900_000_000_000 } = {}) {
  const cached = {};
  const called = [];
  const published = [];
  const nothing = () => undefined;
  const statements = fakeStatements(tables);
  return {
    tables,
    cached,
    called,
    published,
    db: { ...statements, begin: () => ({ ...statements, lock: statements.get, commit: nothing, rollback: nothing }) },
    cache: {
      get: (key) => cached[key] ?? null,
      set: (key, value) => void (cached[key] = value),
      delete: (key) => delete cached[key],
      increment: (key) => (cached[key] = (cached[key] ?? 0) + 1),
    },
    async call(service, route, input) {
      called.push(`${service}.${route}`);
      return calls[`${service}.${route}`](input);
    },
    publish: (topic, message) => void published.push({ topic, message }),
    config: (key) => config[key],
    log: { debug: nothing, info: nothing, warn: nothing, error: nothing },
    cpu: nothing,
    sleep: nothing,
    now: () => nowMs,
    random: () => 0.5,
    error: failure,
  };
}

/** The error that a call rejects with. */
export function failure(status, message = 'failed') {
  return Object.assign(new Error(message), { status });
}

function fakeStatements(tables) {
  const rowsOf = (table) => (tables[table] ??= {});
  const get = (table, key) => rowsOf(table)[key] ?? null;
  const put = (table, key, row) => void (rowsOf(table)[key] = row);
  return {
    get,
    put,
    getMany: (table, keys) => keys.map((key) => get(table, key)),
    query: (table, index, value) => Object.values(rowsOf(table)).filter((row) => row[index] === value),
    delete: (table, key) => delete rowsOf(table)[key],
    insert(table, key, row) {
      const free = get(table, key) === null;
      if (free) put(table, key, row);
      return free;
    },
    increment(table, key, field, by) {
      const value = (get(table, key)?.[field] ?? 0) + by;
      put(table, key, { ...get(table, key), [field]: value });
      return value;
    },
  };
}
