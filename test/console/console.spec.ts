import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { SAVE } from '../pipeline/harness.js';
import { caseOf } from '../sources/parser-answers.js';
import { record, SCENES } from '../sources/recordings.js';
import { startProvider } from '../stand-ins/provider.js';
import { clientOf, newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { startIdentityProvider } from '../support/identity-provider.js';
import { mutate } from '../support/mutate.js';
import { openConsole } from './harness.js';

const MARKUP = '<img src=x onerror="alert(1)"><b class="injected">bold</b>';
const APP = `<button style="width: 200px; height: 100px" onclick="out.textContent = 'Saved'">Save</button><p id="out"></p>`;

let deployment, server, admin, app, provider, identities, ui, page, button, region;

beforeAll(async () => {
  [app, identities, provider] = await Promise.all([
    servePages({ '/': APP }),
    startIdentityProvider({ dana: ['board'] }),
    startProvider('anthropic', {
      act: ({ turn }) =>
        [{ narration: `I see ${MARKUP}`, ask: 'Which form is meant?' }, { actions: [SAVE] }][turn] ?? {
          narration: 'Done.',
        },
      parse: () => ({ cases: [caseOf([['Click "Submit"', [1, 2]]])], notSteps: [] }),
    }),
  ]);
  deployment = await newDeployment({ ...provider.env, ...identities.settings });
  server = await deployment.serve();
  admin = server.admin;
  ui = await openConsole(server.url, [identities.issuer]);
  ({ page, button, region } = ui);
});
afterEach(() => expect(ui.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await ui?.close();
  await deployment.close();
  await Promise.all([app, identities, provider].map((standIn) => standIn.close()));
});

const shows = (locator, text) => eventually(async () => expect(await locator.innerText()).toContain(text), 60_000, 100);
const stat = (label) => page.locator('a.stat', { hasText: label });
const seqsShown = () =>
  page.locator('.entry > a').evaluateAll((links) => links.map(({ search }) => Number(search.split('=')[1])));
const viaServer = (...args) =>
  deployment.cli([...args, '--server', server.url], { env: { TESTIMONY_TOKEN: admin.token } });
const open = async (title) => (await mutate(admin, 'reportOpen', { agent: 'Bot', title }, 'Run { id }')).id;
const narrate = (runId, offset, length) =>
  mutate(admin, 'reportAppend', {
    runId,
    offset,
    entries: Array.from({ length }, (_, at) => ({ kind: 'NARRATION', text: `Line ${offset + at}` })),
  });

describe('from a prompt to signed evidence', () => {
  let runId;

  it('refuses a wrong token, and with a good one opens the page that was asked for', async () => {
    await page.goto('/test');
    await page.getByLabel('API token').fill('tmy_wrong');
    await button('Sign in').click();
    await shows(page.getByRole('alert'), 'That token is not known');
    await ui.isAccessible();
    await page.getByLabel('API token').fill(admin.token);
    await button('Sign in').click();
    await page.getByRole('heading', { name: 'Test now' }).waitFor();
    expect(await page.evaluate(() => document.cookie + JSON.stringify(localStorage))).not.toMatch(/tmy_|testimony_/);
  });

  it('extracts the steps, lets them be edited, and warns of a model with no price', async () => {
    await page.getByLabel('The test, in words').fill('1. Store the form somehow\n   Expected: The page shows "Wrong"');
    await button('Extract the steps').click();
    await page.getByLabel('Title').fill('The form is stored');
    await page.getByLabel('Action of step 1').fill(`Store the form somehow, despite ${MARKUP}`);
    await page.getByLabel('Expected outcome of step 1').fill('The page shows "Saved"');
    await page.getByLabel('Address of the application').fill(app.url);
    await page.getByRole('combobox', { name: 'Execution' }).and(page.getByPlaceholder(provider.model)).waitFor();
    await page.getByRole('combobox', { name: 'Gate' }).fill('anthropic:home-made');
    await page.getByText('No price is listed for this model').waitFor();
    await page.getByRole('combobox', { name: 'Gate' }).fill('');
    await page.keyboard.press('Escape');
    await ui.isAccessible();
  });

  it("follows the run live, and takes the operator's reply", async () => {
    await button('Run the test').click();
    await shows(region("The agent's question"), 'Which form is meant?');
    runId = page.url().split('/').at(-1);
    await page.getByAltText('The screen, live').waitFor();
    await ui.isAccessible();
    await page.getByLabel('Your reply').fill('The only one');
    await button('Send reply').click();
    await shows(region('Verdict'), "The AI's verdict: Pass");
    expect(await admin.run(runId, 'operatorMessages { text }')).toEqual({
      operatorMessages: [{ text: 'The only one' }],
    });
    await button('Record verifies').waitFor();
  });

  it('shows the run as it stood at an entry, with the click marked, also from its link', async () => {
    const { seq } = (await admin.log(runId, 'seq command { kind }')).find(({ command }) => command?.kind === 'click');
    await page.goto(`/runs/${runId}?entry=${seq}`);
    await page.getByRole('img', { name: `Aimed at ${SAVE.x}, ${SAVE.y}` }).waitFor();
    await shows(region('Steps'), '1 to run');
    await button('Back to the result').click();
    await shows(region('Steps'), '1 passed');
    await button('Actions').click();
    await eventually(async () => expect(await seqsShown()).not.toContain(seq));
    await button('Actions').click();
  });

  it("overrides the verdict, keeps the AI's in view, and moves the efficacy figures", async () => {
    await ui.visit('/efficacy');
    await shows(stat('False passes'), 'No reviewed passes yet');
    await ui.visit(`/runs/${runId}`);
    await button('Override').click();
    await page.getByLabel('Notes').fill(`Not stored ${MARKUP}`);
    await ui.isAccessible();
    await button('Save override').click();
    await shows(region('Verdict'), 'Final verdict: Fail');
    await shows(region('Verdict'), "The AI's verdict: Pass");
    await ui.visit('/efficacy');
    await shows(stat('False passes'), '1 of 1 reviewed passes');
    await stat('False passes').click();
    await shows(page.getByRole('row', { name: /The form is stored/ }), 'Failed on review');
  });

  it('shows markup in a step, a narration and a note as text', async () => {
    await page.getByRole('link', { name: 'The form is stored' }).click();
    await shows(region('Steps'), `despite ${MARKUP}`);
    await shows(region('Verdict'), `Not stored ${MARKUP}`);
    await page.getByLabel('Search the log').fill('I see');
    await shows(region('Action log'), `I see ${MARKUP}`);
    expect(await page.locator('.injected, img[src=x]').count()).toBe(0);
  });

  it('downloads a bundle that verifies with the command that it shows', async () => {
    await button('Download').click();
    await page.getByRole('menuitem', { name: 'Evidence bundle…' }).click();
    const [download] = await Promise.all([page.waitForEvent('download'), button('Download bundle').click()]);
    await download.saveAs(join(deployment.folder, 'BUNDLE.zip'));
    const [, ...args] = (await page.getByText('testimony verify').innerText()).split(' ');
    expect(await deployment.cli(args)).toMatchObject({ code: 0 });
    await button('Done').click();
  });

  it('passes a plain-language test that Testimony runs against it', async () => {
    await admin.ask(`mutation { secretSet(input: { name: "console_token", value: "${admin.token}" }) { __typename } }`);
    const { code, stdout } = await viaServer(
      'run',
      join(process.cwd(), 'test/console/own-console.md'),
      '--base-url',
      server.url,
      '--model',
      'none',
    );
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('PASSED') });
  });
});

describe('the action log', () => {
  it('goes on after each dropped connection with no gap and no duplicate', async () => {
    const id = await open('Dropped');
    await ui.visit(`/runs/${id}`);
    for (const offset of [0, 2, 4]) {
      await narrate(id, offset, 1);
      await shows(region('Action log'), `Line ${offset}`);
      ui.relay.cut();
      await page.getByText('The connection has dropped').waitFor();
      await narrate(id, offset + 1, 1);
      ui.relay.mend();
      await shows(region('Action log'), `Line ${offset + 1}`);
    }
    expect(await seqsShown()).toEqual([1, 2, 3, 4, 5, 6, 7]);
    await mutate(admin, 'reportFinish', { runId: id, verdict: 'PASS' });
  });

  it('holds 10,000 entries, draws only those in view, and opens at any of them', async () => {
    const id = await open('Long');
    for (let offset = 0; offset < 10_000; offset += 500) await narrate(id, offset, 500);
    await mutate(admin, 'reportFinish', { runId: id, verdict: 'FAIL' });
    await ui.visit(`/runs/${id}?entry=9000`);
    await shows(region('Action log'), '10,002 of 10,002');
    await shows(page.locator('.entry[data-chosen]'), 'Line 8998');
    expect((await seqsShown()).length).toBeLessThan(60);
  });
});

describe('every page', () => {
  const SETTINGS =
    'connections pipeline prices limits workers environments secrets evidence people webhooks retention errors';

  it('has no serious violation of accessibility, in light and dark by turns', async () => {
    await mutate(admin, 'changeDefine', { reference: 'CHG1' });
    const [run, saved, suite] = await Promise.all(
      ['runs', 'cases', 'suites'].map(
        async (list) => (await admin.ask(`{ ${list} { nodes { id } } }`)).nodes.at(-1).id,
      ),
    );
    const paths = [
      ...'/ /runs /suites /library /workflows /review /efficacy /decisions /changes /explorer /changes?reference=CHG1'.split(
        ' ',
      ),
      ...[`/runs/${run}`, `/library/${saved}`, `/suites/${suite}`],
      ...SETTINGS.split(' ').map((section) => `/settings/${section}`),
    ];
    for (const [at, path] of paths.entries()) {
      await page.emulateMedia({ colorScheme: at % 2 ? 'light' : 'dark' });
      await ui.visit(path);
      await ui.isAccessible();
      expect(await page.getByText(/could not be loaded|Page not found/).count()).toBe(0);
    }
  }, 300_000);

  it('runs a query in the API explorer', async () => {
    await ui.visit('/explorer');
    await button('Run').click();
    await shows(page.getByRole('group', { name: 'Result' }), '"title": "The form is stored"');
  });
});

describe('the library', () => {
  const stepsOf = async (id) => (await admin.ask(`{ case(id: "${id}") { steps { action } } }`)).steps;
  let id;

  it('takes a case from a video, with the frames beside its steps', async () => {
    const video = await record(join(deployment.folder, 'claim.mp4'), SCENES.slice(-2));
    await ui.visit('/test');
    await page.getByRole('tab', { name: 'Video' }).click();
    await page.getByLabel('Drop a screen recording').setInputFiles(video);
    await button('Extract the steps').click();
    await page.getByText(/^From 0:00–0:0/).waitFor();
    await page.waitForFunction(() => document.querySelector('.film img').naturalWidth > 0);
    await button('Only save it').click();
    await page.waitForURL(/library/);
    id = page.url().split('/').at(-1);
    expect(await stepsOf(id)).toEqual([{ action: 'Click "Submit"' }]);
  });

  it('saves an edit as the next version, and says so if it leaves no step', async () => {
    await button('Edit').click();
    await button('Remove step 1').click();
    await button('Save').click();
    await shows(page.getByRole('alert'), 'Write at least one step');
    await button('Add a step').click();
    await page.getByLabel('Action of step 1').fill('Reload');
    await button('Save').click();
    await shows(region('Versions'), 'Version 2');
    expect(await stepsOf(id)).toEqual([{ action: 'Reload' }]);
    await page.getByRole('link', { name: /Version 1/ }).click();
    await shows(region('Steps'), 'Click "Submit"');
  });
});

describe('a workflow', () => {
  const FILE = 'note.workflow.yaml';

  it('shows its plan, whose suite is approved in one act', async () => {
    await deployment.write(
      FILE,
      'name: note\nstart: write\nnodes: { write: { llm: Write a note., example: A note. } }',
    );
    expect(await viaServer('sync', FILE)).toMatchObject({ code: 0 });
    await ui.visit('/workflows');
    await page.getByRole('link', { name: 'note', exact: true }).click();
    await shows(region('Scenarios'), 'Passed');
    await page.getByRole('link', { name: 'Open its suite' }).click();
    await button('Choose the clean passes').click();
    await button('Approve 1').click();
    await button('Approve').click();
    await shows(page.locator('main'), 'Admin approved 1 run in one act');
    await shows(region('Tests'), '1 of 1 signed off');
  });

  it('shows its sweep, and takes the approval', async () => {
    const cheaper = 'anthropic:claude-haiku-5-5';
    expect(await viaServer('sweep', FILE, '--repeats', '1', '--candidate', cheaper)).toMatchObject({ code: 0 });
    await ui.visit('/workflows');
    await region('Model sweeps').getByRole('link').click();
    await shows(region('Recommendation'), cheaper);
    await ui.isAccessible();
    await button('Approve').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
    await shows(region('Recommendation'), 'Approved by Admin');
  });
});

describe('the settings', () => {
  const GATE = 'anthropic:claude-haiku-5-5';

  // prettier-ignore
  it.each([
    ['pipeline', null, { gate: GATE }, 'settings { pipeline { gate } }', { pipeline: { gate: GATE } }],
    ['limits', null, { maxSteps: '12' }, 'settings { limits { maxSteps maxTotalTurns } }', { limits: { maxSteps: 12, maxTotalTurns: 200 } }],
    ['limits', null, { monthlyUsd: '7.5' }, 'settings { monthlyBudgetUsd }', { monthlyBudgetUsd: '7.5' }],
    ['prices', 'Add a price', { model: 'anthropic:own', input: '0.5', output: '2' }, 'settings { prices { price { input output } } }', { prices: [{ price: { input: '0.5', output: '2' } }] }],
    ['environments', 'Add an environment', { name: 'qa', baseUrl: 'http://localhost:3000', parameters: 'a = b=c' }, 'environments { nodes { parameters { name value } } }', { nodes: [{ parameters: [{ name: 'a', value: 'b=c' }] }] }],
    ['secrets', 'Add a secret', { name: 'a_pin', value: 'Plover-8841', origins: 'http://localhost:3000' }, 'secrets(first: 1) { nodes { name origins } }', { nodes: [{ name: 'a_pin', origins: ['http://localhost:3000'] }] }],
    ['retention', 'Change', { days: '400' }, 'retention { days }', { days: 400 }],
  ])('keeps what is typed under %s', async (section, opener, fields, query, kept) => {
    await ui.visit(`/settings/${section}`);
    if (opener) await button(opener).click();
    for (const [name, value] of Object.entries(fields)) await page.locator(`form [name=${name}]`).fill(value);
    await page.keyboard.press('Control+Enter');
    await eventually(async () => expect(await admin.ask(`{ ${query} }`)).toEqual(kept));
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });

  it('offers no change to the local operator', async () => {
    await ui.visit('/settings/people');
    const buttonsOf = (name) => region('Members').getByRole('row', { name }).getByRole('button').allInnerTexts();
    await shows(region('Members'), 'Local operator');
    expect([await buttonsOf(/^Local operator/), await buttonsOf(/\(you\)/)]).toEqual([[], ['Roles', 'Deactivate']]);
  });

  it('shows a new token once, which works until it is revoked', async () => {
    await ui.visit('/settings/people');
    await button('Make a token').click();
    await page.getByLabel('Whose it is').fill('Sam');
    await button('Make token').click();
    const sam = clientOf(server.url, await page.getByText(/^tmy_/).innerText());
    await button('Done').click();
    expect(await sam.ask('{ viewer { roles } }')).toEqual({ roles: ['TESTER'] });
    await region('Tokens').getByRole('row', { name: /Sam/ }).getByRole('button').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
    await shows(region('Tokens'), 'Revoked');
    expect((await sam.raw('{ viewer { roles } }')).errors).toMatchObject([{ extensions: { code: 'UNAUTHENTICATED' } }]);
  });
});

describe('a record that has lost a frame', () => {
  it('does not verify, and says what is missing', async () => {
    const [{ id }] = (await admin.ask('{ runs(filter: { search: "is stored" }) { nodes { id } } }')).nodes;
    const { blob } = (await admin.log(id, 'frame { blob }')).find(({ frame }) => frame).frame;
    const files = await readdir(join(deployment.dataDir, 'blobs'), { recursive: true });
    await rm(
      join(
        deployment.dataDir,
        'blobs',
        files.find((path) => path.endsWith(blob)),
      ),
    );
    await ui.visit(`/runs/${id}`);
    await button('Record does not verify').click();
    await page.getByText(`The blob ${blob}`).first().waitFor();
  });
});

describe('a reviewer who uses single sign-on', () => {
  it('comes back to the page that they asked for, and sees only what their role may do', async () => {
    await page.getByRole('button', { name: /^Account of/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await button('Sign in').waitFor();
    await admin.ask('mutation { groupMap(input: { group: "board", role: REVIEWER }) { __typename } }');
    // So short that every request has to renew it.
    Object.assign(identities.state, { atTheKeyboard: 'dana', lifetime: 5 });
    await page.goto('/settings/secrets');
    await button('Continue with single sign-on').click();
    await page.getByRole('link', { name: 'Prices' }).waitFor();
    identities.state.lifetime = 3600;
    await page.getByText('console_token').waitFor();
    expect(
      await page
        .locator('a, button')
        .filter({ hasText: /Test now|People and tokens|Add a secret|Delete/ })
        .count(),
    ).toBe(0);
  });

  it('works off the queue from the keyboard', async () => {
    await ui.visit('/review');
    const [first, second, third] = (await admin.ask('{ reviewQueue { nodes { id title } } }')).nodes;
    const isAt = ({ title }) => page.getByRole('heading', { name: title }).waitFor();
    await isAt(first);
    await page.keyboard.press('j');
    await isAt(second);
    await page.waitForURL(new RegExp(second.id));
    await page.keyboard.press('v');
    await region('Action log').waitFor();
    await page.goBack();
    await page.getByRole('heading', { name: second.title, level: 2 }).waitFor();
    await page.keyboard.press('a');
    await isAt(third);
    await page.keyboard.press('o');
    await page.getByLabel('Notes').pressSequentially('a jk');
    await page.keyboard.press('Control+Enter');
    await shows(page.locator('main'), '1 run to sign off');
    const reviews = await Promise.all(
      [first, second, third].map(
        async ({ id }) => (await admin.run(id, 'reviews { decision notes authentication }')).reviews,
      ),
    );
    expect(reviews).toEqual([
      [],
      [{ decision: 'APPROVED', notes: null, authentication: 'SINGLE_SIGN_ON' }],
      [{ decision: 'OVERRIDDEN', notes: 'a jk', authentication: 'SINGLE_SIGN_ON' }],
    ]);
  });
});
