import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { connect, createServer } from 'node:net';
import { expect } from '@jest/globals';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../src/devices/browser/find-browser.js';

const AXE = await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Stands between the browser and the server, so that a test can cut every connection. */
async function startRelay(target) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(new URL(target).port), '127.0.0.1');
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one);
      one
        .on('error', () => undefined)
        .on('close', () => (sockets.delete(one), other.destroy()))
        .pipe(other);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => ((isCut = true), sockets.forEach((socket) => socket.destroy()));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut,
    mend: () => (isCut = false),
    close: () => (cut(), server.close()),
  };
}

/** Chromium on the console. `faults` gathers script errors, breaches of the policy and requests to anywhere else. */
export async function openConsole(serverUrl, allowedOrigins = []) {
  const relay = await startRelay(serverUrl);
  const browser = await chromium.launch({ executablePath: findBrowser(process.env.TESTIMONY_BROWSER) });
  const page = await browser.newPage({
    baseURL: relay.url,
    viewport: { width: 1366, height: 800 },
    reducedMotion: 'reduce',
  });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => {
    if (![relay.url, 'null', ...allowedOrigins].includes(new URL(request.url()).origin)) faults.push(request.url());
  });
  const settled = () =>
    page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'));
  return {
    page,
    relay,
    faults,
    button: (name) => page.getByRole('button', { name, exact: true }),
    region: (name) => page.getByRole('region', { name, exact: true }),
    /** As a link within the console does, with no reload. */
    async visit(path) {
      await page.evaluate((to) => history.pushState(null, '', to), path);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await settled();
    },
    async isAccessible() {
      await settled();
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(
        serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ).toEqual([]);
    },
    close: () => (relay.close(), browser.close()),
  };
}
