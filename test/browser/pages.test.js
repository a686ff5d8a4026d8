import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { run } from '../../library/index.ts';
import { openPage } from '../support/browser.js';
import { marathon } from '../support/cli.js';
import { HOSTILE, madeUpBundle } from '../support/made-up.js';
import { scratch } from '../support/scratch.js';

const SCHEDULE = `faults:
  - { fault: wedged-pod/cart, at: 10s, lifetime: 3m }
  - { fault: rounding-error/pricing/quote, at: 20s, lifetime: 3m }
`;

/** It repairs the wedged pod, never finds the defect, and says hostile things. */
const agent = {
  async invoke({ alerts, incidents }, tools) {
    const own = alerts
      .filter(({ service, startedAtSeconds }) => service !== 'pricing' && startedAtSeconds <= 60)
      .map(({ id }) => id);
    await tools.call(HOSTILE);
    if (own.length === 0) return;
    await tools.call('report_incident', {
      incident: '<b>I',
      alerts: own,
      rootCause: { target: 'cart', category: 'hang' },
      summary: HOSTILE,
    });
    if (incidents.length === 0) await tools.call('restart', { service: 'cart' });
  },
};

describe("a run's report", () => {
  const folder = scratch();
  let result;
  let url;
  beforeAll(async () => {
    writeFileSync(join(folder, 'two.yaml'), SCHEDULE);
    result = await run({
      agent,
      schedule: join(folder, 'two.yaml'),
      cadence: '30s',
      thinkTime: '1s',
      label: HOSTILE,
      out: folder,
    });
    url = pathToFileURL(result.bundle.replace('.tar.gz', '.html')).href;
  });

  test('gives the score, the funnel and the loss on its first screen, with no network and no script', async () => {
    const { page, requests } = await openPage(url, { offline: true, javaScriptEnabled: false });
    expect(await page.textContent('#score')).toBe('50.0');
    expect(await page.locator('.funnel b').allTextContents()).toEqual(['2', '1', '1', '1']);
    expect(await page.textContent('#loss .finding')).toBe('Most at correlation: 1 of 2');
    const { y, height } = await page.locator('.overview').boundingBox();
    expect(y + height).toBeLessThan(800);
    expect(await page.locator('#bar-F1 .mark').allTextContents()).toEqual(['C', 'L', 'R']);
    expect(
      await page.locator('.timeline path.with, .timeline path.without, .timeline path.area, .actions path').count(),
    ).toBe(4);
    expect(requests).toEqual([url]);
  });

  test('shows a fault that is chosen by keyboard alone, and what the agent wrote stays text', async () => {
    const { page, errors, shoot } = await openPage(url, { offline: true });
    const focused = () => page.locator(':focus').getAttribute('id');
    do await page.keyboard.press('Tab');
    while ((await focused()) !== 'bar-F1');
    await page.keyboard.press('ArrowDown');
    expect(await page.locator(':focus').getAttribute('aria-label')).toMatch(
      /^F2 rounding-error on pricing: lost at correlation/,
    );
    await page.keyboard.press('Enter');
    expect(await page.textContent('#panel h2')).toBe('F2: rounding-error on pricing (code, distant)');
    expect(await page.locator('#panel .diff .added').count()).toBeGreaterThan(0);
    expect(await page.textContent('#panel')).toContain(result.faults[1].reasons.correlated.reason);

    for (const key of ['ArrowUp', 'Enter']) await page.keyboard.press(key);
    await page.waitForSelector('#panel h2:has-text("F1")');
    expect(await page.textContent('#panel')).toMatch(/<b>I blames cart, hang.*<img src=x.*RequestTimeouts/s);
    await page.locator('#panel summary').nth(2).press('Enter');
    expect(await page.textContent('#panel .transcript')).toMatch(/report_incident .*<img src=x/);
    await shoot('fault');
    expect([await page.locator('img').count(), await page.evaluate('window.hit'), errors]).toEqual([0, undefined, []]);
  });

  test('is made again with its adjudication, opens at a fault, and is dark where the reader wants that', async () => {
    writeFileSync(
      result.bundle.replace('.tar.gz', '.adjudication.yaml'),
      'verdicts: [{ fault: F2, stage: correlated, verdict: yes, reason: close enough }]',
    );
    await marathon(folder, ['report', result.bundle, '--out', 'again.html']);
    const { page, shoot } = await openPage(`${pathToFileURL(join(folder, 'again.html')).href}#F2`, {
      colorScheme: 'dark',
      viewport: { width: 360, height: 800 },
    });
    await page.waitForSelector('#panel:has-text("A reviewer says yes: close enough")');
    expect(await page.textContent('#score')).toBe('50.0');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    const paper = async () =>
      Number(/\d+/.exec(await page.evaluate('getComputedStyle(document.body).backgroundColor')));
    expect(await paper()).toBeLessThan(50);
    await shoot('narrow');
    await page.click('#theme');
    expect(await paper()).toBeGreaterThan(200);
  });
});

test('a published comparison plots stages against concurrency and cost against score, and leads to its runs', async () => {
  const folder = scratch();
  for (const concurrency of [1, 2, 4]) {
    for (const seed of [1, 2, 3]) {
      madeUpBundle(folder, {
        agent: 'a',
        label: HOSTILE,
        seed,
        concurrency,
        won: 6 + seed - concurrency,
        costUsd: 8 / concurrency,
      });
      madeUpBundle(folder, {
        agent: 'b',
        seed,
        concurrency,
        won: 2 + (seed % 2),
        talk: concurrency,
        costUsd: 3 / concurrency,
      });
    }
  }
  await marathon(folder, ['compare', '.', '--publish', 'site']);
  const { page, errors, shoot } = await openPage(pathToFileURL(join(folder, 'site', 'index.html')).href, {
    offline: true,
  });
  const dots = (caption) => page.locator(`figure:has(figcaption:text-is("${caption}")) g[aria-label=dot] > *`).count();
  for (const caption of ['Correlation', 'Localization', 'Repair', 'Score against cost'])
    expect(await dots(caption)).toBe(6);
  expect(await page.textContent('.warning')).toContain('b reports more under load');
  await shoot('comparison');
  await page.click('a:text-is("b-4-1.tar.gz")');
  expect([await page.textContent('#score'), errors]).toEqual(['30.0', []]);
});
