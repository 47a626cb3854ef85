import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { startProvider } from '../stand-ins/provider.js';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';

export const PROVIDERS = ['anthropic', 'openai'];
/** The orchestrator is the same for both, so `npm test` takes one for each file, and `npm run test:long` both. */
export const providersOr = (one) => (process.env.TEST_THOROUGH ? PROVIDERS : [one]);

/** Points in the image that a model sees, which at this viewport is the screen itself. */
export const SAVE = { kind: 'click', x: 100, y: 50 };
export const BLANK = { kind: 'click', x: 900, y: 600 };
export const TOGGLE_ON = { kind: 'click', x: 100, y: 250 };
export const TOGGLE_OFF = { kind: 'click', x: 350, y: 250 };

const PAGE = `<style>button { all: unset; position: absolute; width: 200px; height: 100px; background: #ddd }</style>
<button style="left: 0; top: 0" onclick="fetch('/saved', { method: 'POST' }); out.textContent = 'Saved'">Save</button>
<button style="left: 0; top: 200px" onclick="out.textContent = 'On'">On</button>
<button style="left: 250px; top: 200px" onclick="out.textContent = 'Off'">Off</button>
<p id="out" style="position: absolute; top: 400px"></p>`;

const LONG_PAGE = Array.from({ length: 400 }, (_, line) => `<p>Line ${line}</p>`).join('');

export const SAVE_STEP = { action: 'Store the form somehow', expected: 'The page shows "Saved"' };
export const RESULT = `id status verdict failure { type subType reason lookAtFirst } restarts modelCalls tokens costUsd
  steps { status engine interpretation actual checked modelCalls costUsd frame { blob } } issues { step text }`;

/** An agent that does each batch in turn, then says that the step is done. */
export const doing =
  (...batches) =>
  ({ turn }) =>
    turn < batches.length
      ? { narration: 'I will save the form.', actions: batches[turn] }
      : { narration: 'It is done.' };

export const mutate = (client, field, type, input) =>
  client.ask(`mutation ($input: ${type}!) { ${field}(input: $input) { __typename ... on Refusal { code message } } }`, {
    input,
  });

export const steer = (client, field, id) =>
  client.ask(`mutation ($id: ID!) { ${field}(id: $id) { ... on Run { state } ... on Refusal { code } } }`, { id });

/** One server, one application and one browser for a file. Each test brings a provider of its own. */
export function usePipeline(settings = {}) {
  const providers = [];
  const world = {
    async connect(name, script, client = world.admin) {
      const provider = await startProvider(name, script);
      const connection = `connection-${providers.push(provider)}`;
      const input = { name: connection, provider: name.toUpperCase(), baseUrl: provider.url, apiKey: provider.key };
      expect(await mutate(client, 'connectionSave', 'ConnectionInput', input)).toEqual({ __typename: 'Settings' });
      return { ...provider, connection, named: `${connection}:${provider.model}` };
    },
    async start(name, script, steps = [SAVE_STEP], input = {}, content = {}) {
      const provider = await world.connect(name, script);
      const id = await world.admin.start(
        steps,
        { baseUrl: world.app.url, model: provider.named, fresh: true, ...input },
        content,
      );
      return { id, provider };
    },
    async run(...args) {
      const { id, provider } = await world.start(...args);
      const run = await world.admin.ended(id, RESULT);
      const log = await world.admin.log(id);
      const of = (event) => log.filter((entry) => entry.event === event).map(({ data }) => data);
      return { ...run, log, of, provider };
    },
    reaches: (id, state) =>
      eventually(
        async () => {
          const run = await world.admin.run(id, 'state question { questionId step text isSafetyCheck }');
          expect(run.state).toBe(state);
          return run;
        },
        60_000,
        50,
      ),
    saves: () => world.app.visits.filter((visit) => visit === 'POST /saved').length,
    async serve(env) {
      world.server = await world.deployment.serve(env);
      world.admin = world.server.admin;
    },
  };
  beforeAll(async () => {
    world.deployment = await newDeployment({ TESTIMONY_WAIT_MS: '1500', TESTIMONY_OUTAGE_WAIT_MS: '1', ...settings });
    world.app = await servePages({ '/': PAGE, '/long': LONG_PAGE, '/saved': '' });
    await world.serve();
  });
  afterEach(() => {
    world.app.visits.length = 0;
    // A stand-in rejects what the real service would, so none may have had to.
    const rejections = providers.flatMap(({ requests }) => requests.splice(0)).map(({ rejection }) => rejection);
    expect(rejections.filter((rejection) => rejection && !rejection.startsWith('Incorrect API key'))).toEqual([]);
  });
  afterAll(async () => {
    await world.deployment.close();
    await Promise.all([world.app, ...providers].map((server) => server.close()));
  });
  return world;
}
