import { describe, expect, it } from '@jest/globals';
import { findBrowser } from '../../src/devices/browser/find-browser.js';
import { readWording } from '../../src/engines/direct/read-wording.js';
import { useBrowser } from './harness.js';

// Other files use the headless shell, where there is one.
const site = useBrowser({ executable: findBrowser() });

/** Reads and carries out each sentence. Gives `held`, or how the first that did not hold ended. */
async function follow(tester, sentences) {
  for (const sentence of sentences) {
    const reading = readWording(sentence, 'instruction');
    if (!reading.understood) return `not understood: ${sentence}`;
    for (const { action, check } of reading.operations) {
      const located = action?.target && (await tester.locate(action.target, action.kind));
      if (located && located.status !== 'found') return `${located.status}: ${sentence}`;
      const problem = action && (await tester.order({ ...action, point: located?.point ?? undefined })).outcome.problem;
      const status = check ? await tester.status(check) : (problem?.cause ?? 'held');
      if (status !== 'held') return `${status}: ${sentence}`;
    }
  }
  return 'held';
}

const SAY = '<script>say = (text) => { out.textContent = text }</script><p id=out>Nothing yet</p>';
const SIZES = '<label>Size <select onchange="say(value)"><option>Small<option>Large</select></label>';
const ASKS = `<button onclick="say(confirm('Sure?') ? 'Deleted' : 'Kept')">Delete</button>
  <button onclick="say('Wrong button')">Cancel</button>`;
const CLAIMS = `<table><tr><th>Claim<th>Status<th>
  <tr><td>Taxi<td>Not approved<td><button onclick="say('Editing taxi')">Edit</button>
  <tr><td>Hotel<td>Approved<td><button onclick="say('Editing hotel')">Edit</button></table>`;

describe('steps as testers write them', () => {
  it.each([
    ['a dropdown that is set', SIZES, 'Set "Size" to "Large"', '"Size" is "Large"', '"Nothing yet" is gone'],
    [
      'radio buttons that are set',
      '<fieldset><legend>Size</legend><label><input type=radio name=s>Small</label><label><input type=radio name=s>Large</label></fieldset>',
      'Change "Size" to "Large"',
      'The "Large" radio button is selected',
    ],
    [
      'a drawn dropdown that is set',
      `<label>Size <input id=size role=combobox readonly aria-controls=sizes onclick="sizes.hidden = false"></label>
       <ul id=sizes role=listbox hidden onclick="size.value = event.target.textContent; hidden = true"><li role=option>Large</ul>`,
      'Set "Size" to "Large"',
      'The "Size" field is "Large"',
    ],
    ['"OK" in a confirm', ASKS, 'Click "Delete", then click "OK"', 'I see "Deleted"'],
    ['"Cancel" in a confirm', ASKS, 'Click "Delete"', 'Click Cancel in the dialog', 'I see "Kept"'],
    [
      'an alert that comes late',
      `<button onclick="setTimeout(() => { alert('Hi'); say('Read') }, 150)">Go</button>`,
      'Click "Go" and press the OK button',
      'I see "Read"',
    ],
    [
      'a menu that opens on hover',
      `<style>ul { display: none } nav:hover ul { display: block }</style>
       <nav><span>Account</span><ul><li><a href="#" onclick="say('Bye')">Log out</a></ul></nav>`,
      '"Log out" is not shown',
      'Hover on "Account" and click "Log out"',
      'I see "Bye"',
    ],
    [
      'a right click',
      `<p oncontextmenu="say('Menu for taxi'); return false" onclick="say('Clicked')">Taxi</p>`,
      'Right click on "Taxi"',
      'I see "Menu for taxi"',
    ],
    [
      'clicks with keys held, which are then let go',
      `<p onclick="say('Held ' + [event.ctrlKey, event.shiftKey].join(' '))">Taxi</p>`,
      'Ctrl-click "Taxi". I see "Held true false"',
      'Shift+click on "Taxi". I see "Held false true"',
      'Click "Taxi". I see "Held false false"',
    ],
    ['a row action', CLAIMS, 'Click on Edit for "Hotel"', 'System displays "Editing hotel"'],
    [
      'a switch',
      `<button role=switch aria-checked=false onclick="ariaChecked = true">Dark mode</button>`,
      'Turn on "Dark mode"',
      '"Dark mode" is turned on',
    ],
    [
      'a form laid out in a table',
      `<table><tr><td>User name:<td><input><tr><td>Town *<td><input value=Paris></table><input type=submit value="Log in" onclick="say('In')">`,
      'Enter user name as "bob"',
      'Leave "Town" blank',
      'Click on Log in button',
      'The "User name" field is populated with "bob" and the "Town" field is empty',
    ],
    [
      'a search box with only a placeholder',
      `<form onsubmit="say('Found ' + q.value); return false"><input id=q type=search placeholder="Search…"><button>Search</button></form>`,
      'Enter "taxi" in the search box and hit Enter key',
      'I see "Found taxi"',
    ],
    [
      'a slider',
      '<label>Volume <input type=range max=10 oninput="say(`At ${value}`)"></label>',
      'Set "Volume" to 7',
      'I see "At 7"',
    ],
    [
      'a checkbox that is chosen by name',
      '<label><input type=checkbox> I accept the <a href=/t>terms</a></label>',
      'Click "I accept the terms"',
      '"I accept the terms" is checked',
    ],
    ['a total beside its label', '<div><span>Total</span> <b>$5.00</b></div>', '"Total" is "$5.00"'],
    [
      'text in capitals by style',
      '<button style="text-transform: uppercase" onclick="say(`Saved`)">Save</button>',
      'Click "SAVE"',
      'I see "Saved"',
    ],
  ])('pass on %s', async (_name, page, ...sentences) => {
    expect(await follow(await site.show(SAY + page, 3000), sentences)).toBe('held');
  });

  it.each([
    ['an option that is not there', SIZES, 'Set "Size" to "Medium"'],
    ['an option that is offered but not chosen', SIZES, '"Size" is "Large"'],
    ['a button that a confirm does not have', ASKS, 'Click "Delete"', 'Click "Yes"'],
    ['"Cancel" in an alert', `<button onclick="alert('Hi')">Go</button>`, 'Click "Go"', 'Click "Cancel"'],
    ['"OK" in another dialog than the one that is named', ASKS, 'Click "Delete"', 'Click "OK" in the "Archive" dialog'],
    ['the text of another row', CLAIMS, 'The row containing "Hotel" shows "Not approved"'],
    ['a status that is denied', CLAIMS, 'The row containing "Taxi" shows "Approved"'],
    ['the absence of text in a row that is missing', CLAIMS, 'The row containing "Train" does not show "Approved"'],
    ['the absence of text in a section that is missing', CLAIMS, 'The "Errors" section does not show "Failed"'],
    ['a missing checkbox that is not to be checked', CLAIMS, 'The "Terms" checkbox is not checked'],
    ['a missing button that is to be disabled', CLAIMS, 'The "Save" button is disabled'],
    ['plain text that is to be enabled', '<p>Save</p>', '"Save" is enabled'],
    ['a heading that is only a link', '<a href=/d>Dashboard</a><h1>Sign in</h1>', 'The heading is "Dashboard"'],
    [
      'a placeholder that is to be a value',
      '<label>Town <input placeholder=Paris></label>',
      'The "Town" field is "Paris"',
    ],
    ['a field that cuts its text short', '<label>Town <input maxlength=3></label>', 'Type "Paris" into "Town"'],
    [
      'a box that the page unticks again',
      '<label><input type=checkbox onchange="setTimeout(() => (checked = false), 100)">Terms</label>',
      'Tick "Terms" and verify "Terms" is checked',
    ],
    ['a total that is another', '<div><span>Total</span> <b>$15.00</b></div>', '"Total" is "5.00"'],
    [
      'an error that comes late',
      `<button onclick="setTimeout(say, 300, 'Error')">Go</button>`,
      'Click "Go"',
      '"Error" is not shown',
    ],
    [
      'text for screen readers alone',
      '<p style="position: absolute; clip-path: inset(50%)">Saved</p>',
      'I see "Saved"',
    ],
  ])('do not pass on %s', async (_name, page, ...sentences) => {
    const ending = await follow(
      await (page.includes('alert') || page === ASKS ? site.showAlone(SAY + page) : site.show(SAY + page)),
      sentences,
    );
    expect(ending.split(/: (.*)/s, 2)).toEqual([expect.not.stringMatching(/held|understood/), sentences.at(-1)]);
  });
});

describe('a screenshot', () => {
  it('waits for what the last action set off', async () => {
    const slow = site.slow(1500, 'Done');
    const tester = await site.show(
      `${SAY}<button onclick="fetch('${slow}').then(() => setTimeout(say, 100, 'Done'))">Go</button>`,
      8000,
    );
    await tester.click('Go');
    const first = await tester.order({ kind: 'screenshot' });
    expect(await tester.shows('Done')).toBe('held');
    expect(first.screenshot.png).toEqual((await tester.order({ kind: 'screenshot' })).screenshot.png);
    expect(first.outcome).toEqual({ problem: null });
  });

  it('says so where the page does not settle', async () => {
    const tester = await site.show('<p>Loading…</p>');
    expect((await tester.act({ kind: 'screenshot' })).note).toMatch(/may not be final.*still loading/);
  });
});
