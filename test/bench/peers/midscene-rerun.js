// Midscene, with its cache on, against a stand-in model. Each request is one run, in a browser that stays open.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { chromium } from 'playwright';
import { FULL_BASKET, PRODUCTS } from '../support/product-page.js';

const { url, executablePath, folder } = JSON.parse(process.argv[2]);
process.env.MIDSCENE_RUN_DIR = folder;
const { PlaywrightAgent } = await import('@midscene/web/playwright/agent');

let modelCalls = 0;
const model = createServer(async (request, response) => {
  const asked = await text(request);
  const { x, y } = PRODUCTS.find(({ name }) => asked.includes(`the ${name} button`));
  const message = { role: 'assistant', content: JSON.stringify({ bbox: [x - 50, y - 20, x + 50, y + 20] }) };
  modelCalls += 1;
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices: [{ message }] }));
});
await once(model.listen(0, '127.0.0.1'), 'listening');
const modelConfig = {
  MIDSCENE_MODEL_BASE_URL: `http://127.0.0.1:${model.address().port}/v1`,
  MIDSCENE_MODEL_API_KEY: 'stand-in',
  MIDSCENE_MODEL_NAME: 'stand-in',
  MIDSCENE_MODEL_FAMILY: 'qwen2.5-vl',
};

const browser = await chromium.launch({ executablePath });
process.on('disconnect', () => browser.close().finally(() => process.exit()));
process.on('message', async (settings) => {
  const [began, callsBefore] = [performance.now(), modelCalls];
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(url);
  const agent = new PlaywrightAgent(page, {
    modelConfig,
    cache: { id: 'shop' },
    autoPrintReportMsg: false,
    ...settings,
  });
  for (const { name } of PRODUCTS) await agent.aiTap(`the ${name} button`);
  await page.getByText(FULL_BASKET).waitFor();
  await agent.destroy();
  const ms = performance.now() - began;
  await page.close();
  process.send({ ms, modelCalls: modelCalls - callsBefore });
});
process.send('ready');
