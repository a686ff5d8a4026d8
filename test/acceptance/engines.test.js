import { expect, test, vi } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { keyOf } from '../../common/random.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { earliestStartMs } from '../../schedules/place.ts';
import { nativeEngine } from '../../venues/runtime/native.ts';
import { playScript } from '../support/play.js';
import { thinned } from '../support/sample.js';

const codeFaults = APP_NAMES.flatMap((app) => catalogueOf(loadApp(app)).map((fault) => ({ ...fault, app })))
  .filter(({ family }) => family === 'code')
  // A dormant fault needs a longer run, so it stands for its mechanism only if no other does.
  .sort((a, b) => earliestStartMs(b) - earliestStartMs(a) || keyOf(0, a.id) - keyOf(0, b.id));
const onePerMechanism = [...new Map(codeFaults.map((fault) => [fault.mechanism, fault])).values()];

test.each(thinned(onePerMechanism, 8))('$id gives the same evidence natively and in the sandbox', async (fault) => {
  const injectAt = 1 + earliestStartMs(fault) / 1000;
  const lookAt = Math.ceil((injectAt + fault.onsetMs / 1000 + 9) / 30) * 30;
  const app = loadApp(fault.app);
  const run = (sandbox) =>
    playScript({
      faults: { [fault.id]: injectAt },
      seconds: lookAt + 30,
      // The hash of each reply is evidence, so this compares the text of errors and the memory charged too.
      script: {
        [lookAt]: async ({ use }) => {
          await use('get_logs', { service: fault.target, limit: 200 });
          await use('get_logs', { service: app.entry, limit: 200 });
          await use('list_workloads');
        },
      },
      sandbox,
      // Only a defect that builds up needs all the users.
      app: { ...app, journeysPerSecond: fault.restartHelps ? app.journeysPerSecond : 1 },
      config: { app: fault.app },
    });
  const servedNatively = vi.spyOn(nativeEngine, 'serve');
  const native = await run('untrusted');
  expect(servedNatively).toHaveBeenCalled();
  servedNatively.mockClear();
  const sandboxed = await run('everything');
  expect(servedNatively).not.toHaveBeenCalled();
  expect(native.of('probe.judged').map(({ result }) => result)).toContain('fail');
  expect(sandboxed.events).toEqual(native.events);
});
