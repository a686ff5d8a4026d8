import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { playScript } from '../support/play.js';

const codeFaults = catalogueOf(loadApp('shop')).filter(({ family }) => family === 'code');
const onePerMechanism = [...new Map(codeFaults.map((fault) => [fault.mechanism, fault])).values()];

test.each(onePerMechanism)('$id gives the same evidence natively and in the sandbox', async (fault) => {
  const lookAt = Math.ceil((fault.onsetMs / 1000 + 10) / 30) * 30;
  const run = (sandboxEverything) =>
    playScript({
      faults: { [fault.id]: 1 },
      seconds: lookAt + 30,
      // The hash of each reply is evidence, so this compares the text of errors and the memory charged too.
      script: {
        [lookAt]: async ({ use }) => {
          await use('get_logs', { service: fault.target, limit: 200 });
          await use('get_logs', { service: 'storefront', limit: 200 });
          await use('list_workloads');
        },
      },
      sandboxEverything,
    });
  const [native, sandboxed] = [await run(false), await run(true)];
  expect(native.of('probe.judged').map(({ result }) => result)).toContain('fail');
  expect(sandboxed.events).toEqual(native.events);
});
