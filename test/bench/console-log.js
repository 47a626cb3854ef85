// Times the console on a log of 10,000 entries: opening it with an empty cache, and scrolling it.
// Usage: npm run bench:console
import { signedInPage } from './support/console-page.js';
import { withDeployment } from './support/deployment.js';
import { served } from './support/served.js';

const [ENTRIES, BATCH, ROUNDS, FRAMES] = [10_000, 500, 7, 300];
const quantile = (values, share) => Math.round(values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]);

function entryOf(at) {
  if (at % 3 === 0)
    return { kind: 'NARRATION', text: `I will look at row ${at}. ${'It has more words. '.repeat(at % 11)}` };
  return at % 3 === 1
    ? { kind: 'ACTION', name: 'click', actionId: String(at), text: `row ${at}` }
    : { kind: 'RESULT', actionId: String(at - 1), failed: false, text: 'Done' };
}

/** In the page: when each text first showed, from the start of the navigation. */
function noteTimes() {
  const times = (window.times = {});
  new MutationObserver(() => {
    if (document.querySelector('.entry')) times.first ??= performance.now();
    if (/of 10,00/.test(document.querySelector('[aria-label="Action log"] header')?.textContent))
      times.whole ??= performance.now();
  }).observe(document, { childList: true, subtree: true, characterData: true });
}

/** In the page: the time between frames, at 60 pixels a frame. */
async function scroll(frames) {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < frames;) {
    document.querySelector('.log').scrollTop += 60;
    gaps.push(-last + (last = await new Promise(requestAnimationFrame)));
  }
  return gaps;
}

await withDeployment(async (deployment) => {
  const api = await served(deployment);
  const mutate = async (name, type, input, fields = '__typename') =>
    (await api.ask(`mutation ($input: ${type}!) { ${name}(input: $input) { ${fields} } }`, { input }))[name];
  const { id: runId } = await mutate(
    'reportOpen',
    'ReportOpenInput',
    { agent: 'Bench', title: 'Long' },
    '... on Run { id }',
  );
  for (let offset = 0; offset < ENTRIES; offset += BATCH)
    await mutate('reportAppend', 'ReportAppendInput', {
      runId,
      offset,
      entries: Array.from({ length: BATCH }, (_, at) => entryOf(offset + at)),
    });
  await mutate('reportFinish', 'ReportFinishInput', { runId, verdict: 'PASS' });

  const page = await signedInPage(api, deployment);
  await page.addInitScript(noteTimes);
  const devtools = await page.context().newCDPSession(page);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    await devtools.send('Network.clearBrowserCache');
    await page.goto(new URL(`/runs/${runId}`, api.origin).href);
    await page.getByRole('button', { name: 'Record verifies' }).waitFor();
    rounds.push(await (await page.waitForFunction(() => window.times.whole && window.times)).jsonValue());
  }
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const worked = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
  const before = await worked();
  const gaps = await page.evaluate(scroll, FRAMES);
  console.log(
    `The page's thread works for ${(((await worked()) - before) / FRAMES).toFixed(1)} ms a frame while scrolling.`,
  );
  const median = (name) =>
    quantile(
      rounds.map((times) => times[name]),
      0.5,
    );
  console.log(`First entries: ${median('first')} ms. The whole log: ${median('whole')} ms. Medians of ${ROUNDS}.`);
  console.log(
    `Between frames while scrolling: ${quantile(gaps, 0.5)} ms, and ${quantile(gaps, 0.95)} ms at the 95th percentile.`,
  );
});
