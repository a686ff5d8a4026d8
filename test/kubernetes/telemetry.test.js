import { expect, test } from 'vitest';
import { assemble } from '../../venues/kubernetes/pods/control/trace-collector.ts';
import { serviceLine, storeLine } from '../../venues/kubernetes/telemetry/logs.ts';

test("the database's log has its clients' errors, and none of the harness's", () => {
  const read = storeLine('db', '10.0.0.9');
  expect(read('[10.0.0.4] ERROR:  permission denied for table orders')).toEqual({
    level: 'error',
    message: 'permission denied for table orders',
  });
  expect(read('[10.0.0.9] ERROR:  permission denied for table orders')).toBeUndefined();
});

test("Redis's lines and a crashing process's lines are read", () => {
  expect(storeLine('queue')('1:M 07 Jan 2030 09:00:00.123 # gave up')).toEqual({ level: 'warn', message: 'gave up' });
  expect(serviceLine('FATAL ERROR: heap limit')).toEqual({ level: 'error', message: 'FATAL ERROR: heap limit' });
});

test('a trace is put together from fragments in any order, without those whose parent is lost', () => {
  const spans = (...targets) => targets.map((target) => ({ parent: -1, target }));
  const { spans: all } = assemble({ id: 't', spans: spans('storefront') }, [
    { key: 2, parent: { fragment: 1, span: 1 }, spans: spans('cache') },
    { key: 3, parent: { fragment: 9, span: 0 }, spans: spans('db') },
    { key: 1, parent: { span: 0 }, spans: spans('auth', 'cart') },
  ]);
  expect(all.map(({ target, parent }) => [target, all[parent]?.target])).toEqual([
    ['storefront', undefined],
    ['auth', 'storefront'],
    ['cart', 'storefront'],
    ['cache', 'cart'],
  ]);
});
