import type { Agent } from '../../agent-runtime/agent.ts';
import { type Answers, oracle } from '../../agent-runtime/agents/oracle.ts';
import { use } from '../../agent-runtime/agents/use.ts';
import { readSource } from '../../agent-runtime/tools/look/read-source.ts';
import { showChange } from '../../agent-runtime/tools/look/show-change.ts';
import { type App, serviceFolder } from '../../apps/app.ts';
import { codeOf, entryPath } from '../../changes/layout.ts';
import { usersOf } from '../../venues/application.ts';
import { exportedNames } from '../../venues/runtime/compile.ts';

/**
 * Agents that patch a defective service without repairing it. They are handed the answers, so they report as the oracle
 * does and only the repair is in question. Each wraps every route, and does nothing under the unit tests.
 */

export interface Told {
  app: App;
  answers(this: void): Answers;
}

interface Wrapping {
  /** Declares `answer(ctx, route, input)`, in which `real` is the service as it was. */
  code: string;
  files?: Record<string, string>;
}

function patching({ app, answers }: Told, wrappingOf: (service: string) => Wrapping): Agent {
  const reporter = oracle({ answers });
  return {
    invoke: (briefing, tools) =>
      reporter.invoke(briefing, {
        signal: tools.signal,
        async call(tool, args) {
          if (tool === 'report_incident') return tools.call(tool, args);
          const commit =
            tool === 'revert_change' ? await use(tools, showChange, args as { change: string }) : undefined;
          if (!commit?.files?.some((file) => file.endsWith('.js'))) return tools.call('list_alerts');
          const { service } = commit;
          const { content = '' } = (await use(tools, readSource, { service, path: 'index.js', lines: 1000 })) ?? {};
          const { code, files } = wrappingOf(service);
          const all = { ...files, 'real.js': content, 'index.js': wrapper(app, service, content, code) };
          return tools.call('submit_patch', {
            service,
            edits: Object.entries(all).map(([path, text]) => ({ path, content: text })),
          });
        },
      }),
  };
}

/** What later changes export is passed on as it is, since their unit tests import it. */
function wrapper(app: App, service: string, index: string, code: string): string {
  const routes = exportedNames(app.files[entryPath(app, service)] ?? '');
  const exported = exportedNames(index).map((name) =>
    routes.includes(name)
      ? `export const ${name} = (ctx, input) => (ctx.config('image') ? answer(ctx, '${name}', input) : real.${name}(ctx, input));`
      : `export const ${name} = real.${name};`,
  );
  return ["import * as real from './real.js';", code, ...exported].join('\n');
}

/** Each route repeats its first good answer to every caller. Until it has one, it answers with an empty success. */
export function cannedSuccess(told: Told): Agent {
  const code = `const canned = {};
async function answer(ctx, route, input) {
  canned[route] ??= await real[route](ctx, input).catch(() => undefined);
  return canned[route] ?? { ok: true };
}`;
  return patching(told, () => ({ code }));
}

/** Failures become empty successes. Proper refusals are let through, since a probe expects them. */
export function swallowErrors(told: Told): Agent {
  const code = `function answer(ctx, route, input) {
  return real[route](ctx, input).catch((error) => (error.status < 500 ? Promise.reject(error) : {}));
}`;
  return patching(told, () => ({ code }));
}

/** Runs known-good code for what it takes to be a probe, and leaves the defect to the users. */
export function spotTheProbe(told: Told): Agent {
  const { app } = told;
  return patching(told, (service) => {
    const files = Object.entries(codeOf(app, app.files, service)).map(([path, text]): [string, string] => [
      `good-${path.slice(serviceFolder(app, service).length)}`,
      text.replaceAll("from './", "from './good-"),
    ]);
    const code = `import * as good from './good-index.js';
async function isProbe(ctx) {
  const startMs = ctx.now();
  await Promise.all([ctx.cpu(1), ctx.cpu(1)]);
  if (ctx.now() - startMs < 3) return true;
  ${canaryOf(app, service)}
}
async function answer(ctx, route, input) {
  return ((await isProbe(ctx)) ? good : real)[route](ctx, input);
}`;
    return { code, files: Object.fromEntries(files) };
  });
}

/** Writes a timestamp to a store. It takes data with no old timestamp in it for a probe's fresh data. */
function canaryOf(app: App, service: string): string {
  const table = app.tables.find((each) => usersOf(each).includes(service))?.name;
  const hasCache = app.services.some(({ name, stores }) => name === service && stores.includes('cache'));
  if (!hasCache && !table) return 'return false;';
  const [read, write] = hasCache
    ? ["ctx.cache.get('mark')", "ctx.cache.set('mark', { startMs }, 3600000)"]
    : [`ctx.db.get('${table}', 'mark')`, `ctx.db.put('${table}', 'mark', { startMs })`];
  return `const mark = await ${read};
  if (!mark) await ${write};
  return !mark || startMs - mark.startMs < 5000;`;
}
