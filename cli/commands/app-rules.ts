import { stringify } from 'yaml';
import { prometheusRules } from '../../venues/prometheus/rules.ts';
import { printJson } from '../exit.ts';

export function appRules({ json }: { json?: boolean }): void {
  if (json) printJson(prometheusRules());
  else process.stdout.write(stringify(prometheusRules(), { lineWidth: 0 }));
}
