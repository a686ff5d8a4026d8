import type { AlertRule } from '../rule.ts';
import { DEPENDENCY_RULES } from './dependencies.ts';
import { INFRASTRUCTURE_RULES } from './infrastructure.ts';
import { REQUEST_RULES } from './requests.ts';
import { STORE_RULES } from './stores.ts';

export const ALERT_RULES: readonly AlertRule[] = [
  ...REQUEST_RULES,
  ...DEPENDENCY_RULES,
  ...INFRASTRUCTURE_RULES,
  ...STORE_RULES,
];
