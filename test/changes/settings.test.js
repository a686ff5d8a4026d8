import { expect, test } from 'vitest';
import { APP_NAMES, loadApp } from '../../apps/index.ts';
import { settingProblems } from '../../changes/config-lint.ts';
import { applyEdits } from '../../changes/edits.ts';
import { settingEdits, settingsOf } from '../../changes/layout.ts';
import { safeValuesOf } from '../../changes/safe-values.ts';
import { candidatesOf } from '../../faults/catalogue.ts';
import {
  certificateError,
  certificatesOfRetiredIssuer,
  currentCertificates,
} from '../../venues/runtime/certificates.ts';
import { EPOCH_MS } from '../../venues/runtime/container.ts';
import { playScript } from '../support/play.js';

const apps = APP_NAMES.map(loadApp);

const safeSettingsOf = (app) =>
  app.services.flatMap(({ name: service }) => {
    const knownGood = settingsOf(app, app.files, service, 'zone-a');
    return Object.entries(knownGood).map(([key, value]) => ({
      service,
      key,
      knownGood,
      values: safeValuesOf(app, service, key, value)?.values ?? [],
    }));
  });

const wrongSettingsOf = (app) =>
  candidatesOf(app)
    .filter(({ family }) => family === 'config')
    .map(({ target, reveals }) => {
      const [[key, value]] = Object.entries(JSON.parse(`{${reveals[0].sign.has}}`));
      return { service: target, key, value };
    });

test.each(apps)('every safe value of $name passes the linter, and none is a wrong value of its service', (app) => {
  const wrong = new Set(wrongSettingsOf(app).map(({ service, key, value }) => [service, key, value].join()));
  const problems = safeSettingsOf(app).flatMap(({ service, key, knownGood, values }) =>
    values.flatMap((value) => [
      ...settingProblems({ ...knownGood, [key]: value }, knownGood),
      ...(wrong.has([service, key, value].join()) ? [`${key} of ${service} is wrong at ${value}`] : []),
    ]),
  );
  expect(problems).toEqual([]);
});

test.each([
  ['address', /^upstream\.\w+\.address$/, (value) => value.replace(/^\w+/, '')],
  ['address of a store', /^(db|cache|queue)\.address$/, (value) => value.split(':')[1]],
  ['probe path', /^readiness\.path$/, String],
  ['certificate', /^tls\.certificate$/, (value) => value.slice(-7)],
])('the spelling of a wrong %s is usually right for some other service', (_, keys, spellingOf) => {
  const ofKind = ({ key }) => keys.test(key);
  const safe = new Set(
    apps
      .flatMap(safeSettingsOf)
      .filter(ofKind)
      .flatMap(({ values }) => values.map(spellingOf)),
  );
  const wrong = apps.flatMap(wrongSettingsOf).filter(ofKind);
  expect(wrong.filter(({ value }) => safe.has(spellingOf(value))).length).toBeGreaterThan((2 / 3) * wrong.length);
});

test('with its least safe limits, and other names, ports, paths, tags and certificates, an application is healthy', async () => {
  const [app] = apps;
  const edits = safeSettingsOf(app).flatMap(({ service, key, values }) => {
    const lowest = values.filter((value) => value > 0).sort((a, b) => a - b)[0];
    const chosen = [lowest ?? values[1], lowest ?? values.at(-1)];
    return chosen.flatMap((value, zone) =>
      value === undefined ? [] : settingEdits(app, app.files, service, key, value, ['zone-a', 'zone-b'][zone]),
    );
  });
  const { of } = await playScript({ app: { ...app, files: applyEdits(app.files, edits).tree }, seconds: 70 });
  const total = (field) => of('journeys.counted').reduce((all, tally) => all + tally[field], 0);
  expect(of('alert.fired')).toEqual([]);
  expect(total('failed') + total('slow')).toBeLessThan(0.01 * total('total'));
});

test('a certificate works only if it has been issued, by an issuer that has not expired', () => {
  const errorOf = (name) => certificateError(name, 'cart', EPOCH_MS);
  expect(currentCertificates('cart').map(errorOf)).toEqual([undefined, undefined, undefined, undefined]);
  expect(errorOf(certificatesOfRetiredIssuer('cart')[0])).toBe('certificate has expired');
  expect(errorOf('cart-2029-12')).toBe('certificate has expired');
  expect(errorOf('cart-2035-01')).toBe('self-signed certificate');
});
