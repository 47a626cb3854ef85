import { chromium } from 'playwright-core';
import { chooseBrowser } from './dist/src/devices/browser/find-browser.js';
for (const extra of [
  [],
  ['--run-all-compositor-stages-before-draw'],
  ['--disable-threaded-compositing'],
  ['--disable-threaded-animation', '--disable-checker-imaging'],
  ['--in-process-gpu'],
  ['--disable-frame-rate-limit'],
]) {
  const b = await chromium.launch({ executablePath: chooseBrowser({}), args: ['--disable-gpu', ...extra] });
  const c = await b.newContext({ viewport: { width: 1280, height: 800 } });
  const p = await c.newPage();
  await p.setContent('<h1>hi</h1><button onclick="this.textContent=Math.random()">x</button>');
  const cdp = await c.newCDPSession(p);
  const o = [];
  const t = async (n, f, N = 100) => {
    await f();
    const a = performance.now();
    for (let i = 0; i < N; i++) await f();
    o.push(n + ' ' + ((performance.now() - a) / N).toFixed(2));
  };
  const shot = (x = {}) => cdp.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true, ...x });
  try {
    if (!extra.length)
      for (let i = 0; i < 2; i++) {
        await t('eval', () => p.evaluate((a) => ({ a }), ['x', [{ a: 1 }]]));
        await t('cdp', () =>
          cdp.send('Runtime.evaluate', { expression: '({a:1})', returnByValue: true, awaitPromise: true }),
        );
      }
    await t('shot', shot, 15);
    await t('click', () => p.mouse.click(15, 90), 15);
    await t(
      'both',
      async () => {
        await p.mouse.click(15, 90);
        await shot();
      },
      15,
    );
    if (!extra.length) {
      await t('jpeg', () => shot({ format: 'jpeg' }), 15);
      await t('nosurf', () => shot({ fromSurface: false }), 5);
    }
  } catch (e) {
    o.push(e.message.slice(0, 80));
  }
  console.log(extra.join(), o.join(' | '));
  await b.close();
}
