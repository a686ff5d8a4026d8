import { z } from 'zod';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { printable } from '../../reports/text.ts';
import { examine } from '../../venues/kubernetes/doctor/doctor.ts';
import { clusterFields, clusterOf } from '../config/cluster-options.ts';
import { choice } from '../config/fields.ts';
import { checkedFlags } from '../config/problems.ts';
import { EXIT, exitWith, printJson } from '../exit.ts';
import { interruption } from '../interruption.ts';

const flagsSchema = z.object({ app: choice(APP_NAMES), json: z.boolean().optional(), ...clusterFields });

export async function doctor(flags: unknown): Promise<void> {
  const { app, json, ...options } = checkedFlags(flagsSchema, flags);
  const cluster = { ...clusterOf(options), allowNodeFaults: options.allownodefaults ?? false };
  const { checks } = await examine(loadApp(app), cluster, interruption());
  const ready = checks.every(({ ok }) => ok);
  const lines = checks.flatMap(({ need, ok, detail }) =>
    detail
      .split('\n')
      .map(
        (line, index) =>
          (index === 0 ? `${(ok ? 'ok' : 'MISSING').padEnd(9)}${need}` : '').padEnd(22) + printable(line),
      ),
  );
  if (json) printJson({ context: cluster.context, ready, checks });
  else process.stdout.write(`${lines.join('\n')}\n`);
  if (!ready) exitWith(EXIT.failed);
}
