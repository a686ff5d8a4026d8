import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { requireSandbox } from '../support/app-folder.js';
import { marathon } from '../support/cli.js';
import { CONTEXT } from '../support/local-cluster.js';
import { skipsTurn } from '../support/sample.js';
import { scratch } from '../support/scratch.js';

const home = scratch();

afterAll(async () => {
  await marathon(home, ['cleanup', '--context', CONTEXT]);
});

test.skipIf(skipsTurn(1, 3))(
  "a folder's application runs in the pods' sandboxes, and its code defect is repaired",
  async () => {
    const fault = 'wrong-operand/bookings/price-module';
    await marathon(home, ['app', 'new', 'cinema']);
    requireSandbox(join(home, 'cinema'));
    expect(await marathon(home, ['faults', 'validate', '--app', 'cinema', fault])).toMatchObject({ code: 0 });
    writeFileSync(join(home, 'one.yaml'), JSON.stringify({ faults: [{ fault, at: '5s', lifetime: '2m' }] }));
    const flags = [
      '--venue',
      'kubernetes',
      '--context',
      CONTEXT,
      '--schedule',
      'one.yaml',
      '--cadence',
      '20s',
      '--json',
    ];
    const { code, stderr, json } = await marathon(home, ['run', '--app', 'cinema', '--agent', 'oracle', ...flags]);
    expect({ code, stderr }).toMatchObject({ code: 0 });
    expect(json().faults).toMatchObject([{ mechanism: 'wrong-operand', repaired: true }]);
  },
);
