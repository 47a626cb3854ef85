import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import { chooseBrowser } from '../../../dist/src/devices/browser/find-browser.js';
import { served } from '../support/served.js';

const ITEMS = Array.from({ length: 14 }, (_, index) => `Receipt ${index + 1}`);
const TOTAL = `${ITEMS.length} items`;

const PAGE = `<!doctype html><h1>Expenses</h1><label>Item <input id="item"></label> <button id="add">Add</button>
<p id="total"></p><ul id="list"></ul><script>
add.onclick = () => {
  list.append(Object.assign(document.createElement('li'), { textContent: item.value }));
  item.value = '';
  total.textContent = list.children.length + ' items';
};</script>`;

/** Each of the 30 steps as Testimony reads it, and as Playwright does it. */
const stepsOn = (url) => [
  [`Open "${url}"`, (page) => page.goto(url)],
  ...ITEMS.flatMap((item) => [
    [`Type "${item}" into "Item"`, (page) => page.getByLabel('Item').fill(item)],
    ['Click "Add"', (page) => page.getByRole('button', { name: 'Add' }).click()],
  ]),
  [`The page shows "${TOTAL}"`, (page) => page.getByText(TOTAL).waitFor()],
];

const timed = (work) => async () => {
  const began = performance.now();
  await work();
  return performance.now() - began;
};

/** Both have a browser running, and open a clean context. Ours runs from `runStart` until a subscriber hears the verdict. */
export default {
  unit: 'ms',
  target: 1,
  lowerIsBetter: true,
  async prepare(context) {
    const app = createServer((_, response) => response.setHeader('content-type', 'text/html').end(PAGE));
    await once(app.listen(0, '127.0.0.1'), 'listening');
    context.defer(() => app.close().closeAllConnections());
    const steps = stepsOn(`http://127.0.0.1:${app.address().port}/`);

    const api = await served(context);
    const ours = timed(async () => {
      const { runStart } = await api.ask(
        'mutation ($case: CaseInput) { runStart(input: { case: $case }) { ... on Run { id } } }',
        { case: { title: 'Add receipts', steps: steps.map(([action]) => ({ action })) } },
      );
      const query = `subscription { runUpdated(id: "${runStart.id}") { run { status } } }`;
      for await (const { data } of api.socket().iterate({ query })) {
        const { status } = data.runUpdated.run;
        if (status === 'PASSED') return;
        if (status) throw new Error(`The run ended ${status}.`);
      }
    });

    const browser = await chromium.launch({ executablePath: chooseBrowser({}), args: ['--disable-gpu'] });
    context.defer(() => browser.close());
    const bare = async () => {
      const session = await browser.newContext({ viewport: { width: 1280, height: 800 } });
      const ms = await timed(async () => {
        const page = await session.newPage();
        for (const [, act] of steps) {
          await act(page);
          await page.screenshot();
        }
      })();
      await session.close();
      return ms;
    };
    return { ours, peers: { 'Playwright, a screenshot after each action': bare } };
  },
};
