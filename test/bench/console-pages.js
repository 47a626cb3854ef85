// Times the console's pages at 1,000 and 10,000 runs, from a fresh load until the last element is added.
// Usage: npm run bench:console
import { signedInPage } from './support/console-page.js';
import { withDeployment } from './support/deployment.js';
import { median } from './support/measure.js';
import { fillWithRuns, PERIOD } from './support/run-history.js';
import { served } from './support/served.js';

const PAGES = {
  Home: '/',
  Results: '/runs',
  'To review': '/review',
  'AI Efficacy': '/efficacy',
  Decisions: '/decisions',
};
const ROUNDS = 5;

/** In the page. */
function noteLastElement() {
  new MutationObserver(() => (window.lastChange = performance.now())).observe(document, {
    childList: true,
    subtree: true,
  });
}

const timeAt = (runs) =>
  withDeployment(async (deployment) => {
    const api = await served(deployment);
    await fillWithRuns(api, deployment.record, runs, Date.now() - PERIOD.days * 86_400_000);
    const page = await signedInPage(api, deployment);
    await page.addInitScript(noteLastElement);
    const ms = {};
    for (const [name, path] of Object.entries(PAGES)) {
      const samples = [];
      while (samples.length < ROUNDS) {
        await page.goto(api.origin + path, { waitUntil: 'networkidle' });
        samples.push(await page.evaluate(() => window.lastChange));
      }
      ms[name] = Math.round(median(samples));
    }
    return ms;
  });

console.table({ 'ms at 1,000 runs': await timeAt(1_000), 'ms at 10,000 runs': await timeAt(10_000) });
