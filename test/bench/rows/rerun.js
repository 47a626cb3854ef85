import assert from 'node:assert/strict';
import { join } from 'node:path';
import { chooseBrowser } from '../../../dist/src/devices/browser/find-browser.js';
import { startProvider } from '../../stand-ins/provider-for-node.js';
import { startPeer } from '../support/peer-process.js';
import { FULL_BASKET, PRODUCTS, serveShop } from '../support/product-page.js';
import { served } from '../support/served.js';

const START = 'mutation ($input: RunStartInput!) { runStart(input: $input) { ... on Run { id } } }';
const FOLLOW = 'subscription ($id: ID!) { runUpdated(id: $id) { run { state status modelCalls } } }';
const TEST = {
  title: 'Fill the basket',
  steps: PRODUCTS.map(({ name }) => ({ action: `Put ${name} in the basket` })),
  postconditions: [`The page shows "${FULL_BASKET}"`],
};
const NO_PAUSE = { waitAfterAction: 0 };
const MIDSCENE = {
  'Midscene, no pause after actions': NO_PAUSE,
  'Midscene, no pause and no report': { ...NO_PAUSE, generateReport: false },
};

function act({ instruction, turn }) {
  const { x, y } = PRODUCTS[/Step (\d+):/.exec(instruction)[1] - 1];
  return turn === 0 ? { actions: [{ kind: 'click', x, y }] } : {};
}

async function prepareOurs(context, baseUrl) {
  const provider = await startProvider('anthropic', { act });
  context.defer(provider.close);
  const client = await served(context, provider.env);
  const socket = client.socket();
  context.defer(() => socket.dispose());
  return async () => {
    const began = performance.now();
    const { runStart } = await client.ask(START, {
      input: { case: TEST, baseUrl, model: `anthropic:${provider.model}` },
    });
    for await (const { data } of socket.iterate({ query: FOLLOW, variables: runStart })) {
      const { state, status, modelCalls } = data.runUpdated.run;
      if (state !== 'ENDED') continue;
      assert.equal(status, 'PASSED');
      return { ms: performance.now() - began, modelCalls };
    }
  };
}

/** A sample counts only if it asked no model. */
const repeating = (run) => async () => {
  const { ms, modelCalls } = await run();
  assert.equal(modelCalls, 0);
  return ms;
};

/** From the start of a run to its verdict, in a browser that is already open: a new page, 20 clicks and one exact check. */
export default {
  unit: 'ms',
  target: 2,
  lowerIsBetter: true,
  async prepare(context) {
    const url = await serveShop(context.defer);
    const ours = await prepareOurs(context, url);
    const settings = { url, executablePath: chooseBrowser({}), folder: join(context.dataDir, 'midscene') };
    const midscene = await startPeer('midscene-rerun.js', settings, context.defer);
    // The first run of each asks its model.
    await ours();
    await midscene(NO_PAUSE);
    const settingsToTry = Object.entries(MIDSCENE).slice(context.quick ? -1 : 0);
    const peers = settingsToTry.map(([label, options]) => [label, repeating(() => midscene(options))]);
    return { ours: repeating(ours), peers: Object.fromEntries(peers) };
  },
};
