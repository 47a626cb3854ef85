import { describe, expect, it } from '@jest/globals';
import { CLICK, inRow, the, useBrowser } from './harness.js';

const site = useBrowser();
const button = (name, what = name) => `<button onclick="did('${what}')">${name}</button>`;

describe('finding a target', () => {
  it('never takes part of a name for the name, though an icon or a count may stand beside it', async () => {
    const tester = await site.show(
      `<button><b>Save</b> and delete</button><button>Don’t save</button><a href=#>Page 2</a>
      <a href=#>Inbox <span>3</span></a><button>🗑 Remove</button><a href=#>Drafts (2)</a>`,
      0,
    );
    expect(await tester.locate(the('Save'))).toMatchObject({
      status: 'absent',
      similar: expect.arrayContaining(['button "Don\'t save"']),
    });
    expect((await tester.locate(the('Page'))).status).toBe('absent');
    for (const name of ['Inbox', 'remove', 'Drafts', "DON'T  save"])
      expect((await tester.locate(the(name))).status).toBe('found');
  });

  it('prefers a control to text, and offers a wording for each of two that fit', async () => {
    const tester = await site.show(`<h1>Sign in</h1>${button('Sign in')}
      <table><tr><td>Taxi<td>${button('Edit', 'taxi')}<tr><td>Hotel<td>${button('Edit', 'hotel')}</table>`);
    expect(await tester.locate(the('Sign in'))).toMatchObject({ description: 'button "Sign in"' });
    expect(await tester.locate(the('Edit', 'button'))).toEqual({
      status: 'ambiguous',
      candidates: ['the "Edit" button in the row containing "Taxi"', 'the "Edit" button in the row containing "Hotel"'],
    });
    await tester.click(the('Edit', null, { ordinal: -1 }));
    expect(await tester.title()).toBe('did hotel');
  });

  it('knows fields by the text beside them, and cards as rows', async () => {
    const card = (name) => `<div class=c><div>${name}</div><div>${button('Buy', name)}</div></div>`;
    const tester = await site.show(`<p>First: <input value=a> Last * <input value=b></p>
      <table><tr><td>City<td><input value=c></table><div><span>Zip</span><div><input value=d></div></div>${card('Hat')}${card('Cap')}`);
    const values = [];
    for (const name of ['First', 'Last', 'City', 'Zip']) values.push(await tester.valueOf(name));
    expect(values).toEqual(['a', 'b', 'c', 'd']);
    await tester.click(the('Buy', null, inRow('Cap')));
    expect(await tester.title()).toBe('did Cap');
  });

  it('reaches into a cross-origin frame below the fold, and its shadow DOM', async () => {
    const inner = site.serve(`<div id=h></div><script>h.attachShadow({mode:'open'}).innerHTML =
      '<label>Card <input></label><button onclick="this.innerText = \\'Paid\\'">Pay</button>'</script>`);
    const tester = await site.show(
      `<iframe style="margin-top:1500px" src="${site.otherOrigin}${inner}"></iframe>`,
      5000,
    );
    await tester.type('Card', '4242');
    await tester.click('Pay');
    expect(await tester.shows('Paid')).toBe('held');
  });

  it.each([
    `<dialog id=d>${button('Delete', 'inner')}</dialog><script>d.showModal()</script>`,
    `<div style="position:fixed;inset:0;background:#0008"></div><div style="position:fixed;top:40%;left:40%">${button('Delete', 'inner')}</div>`,
  ])('uses only what is in an open modal (%#)', async (modal) => {
    const tester = await site.show(`${button('Delete', 'outer')}${button('Other')}${modal}`);
    await tester.click('Delete');
    expect(await tester.title()).toBe('did inner');
    expect(await tester.locate(the('Other'))).toEqual({
      status: 'unusable',
      reason: 'The button "Other" is behind an open dialog.',
    });
  });

  it('does not take a fixed background for a modal', async () => {
    const tester = await site.show(`<div style="position:fixed;inset:0;z-index:-1;background:#eee"></div>
      <p style="margin-top:2000px">${button('Far')}</p><script>function Text() {}</script>`);
    await tester.click('Far');
    expect(await tester.title()).toBe('did Far');
  });

  it('clicks once in a document that a script wrote', async () => {
    const tester = await site.show(`<script>n = 0; onload = () => {
      document.open(); document.write('<button onclick="did(++n)">Add</button>'); document.close() }</script>`);
    await tester.click('Add');
    expect(await tester.title()).toBe('did 1');
  });

  it('clicks the element, not what has taken its place', async () => {
    const tester = await site.show(`<div id=top1></div>${button('Keep')}<script>
      addEventListener('mousemove', () => top1.innerHTML = \`${button('Destroy')}\`, { once: true })</script>`);
    const outcome = await tester.attempt({ ...CLICK, target: the('Keep') });
    expect(outcome).toMatchObject({ problem: null, point: expect.anything() });
    expect(await tester.title()).toBe('did Keep');
  });
});

describe('acting on a target', () => {
  it('types any script exactly, with key events, and says when a field will not have it', async () => {
    const tester =
      await site.show(`<input aria-label=A value=old onkeyup="did(event.key)"><div contenteditable aria-label=B>old</div>
      <input aria-label=Day type=date><input aria-label=N type=number><input aria-label=Short maxlength=2>`);
    const text = 'Héllo Ü € 日本語 Привет 😀 a_b@c:{1}!';
    for (const [name, typed, kept = typed] of [
      ['A', text],
      ['B', text],
      ['Day', '15 March 2027', '2027-03-15'],
      ['N', '-1.5'],
    ]) {
      await tester.type(name, typed);
      expect(await tester.valueOf(name)).toBe(kept);
    }
    expect(await tester.title()).toBe('did !');
    await tester.act({ kind: 'clear', target: the('A') });
    expect(await tester.valueOf('A')).toBe('');
    for (const [name, typed] of [
      ['N', 'abc'],
      ['Short', 'abc'],
      ['Day', '2027-02-30'],
    ]) {
      expect((await tester.attempt({ kind: 'type', target: the(name), text: typed })).problem?.cause).toBe(
        'application',
      );
    }
  });

  it('works restyled checkboxes, both kinds of dropdown and hidden file inputs', async () => {
    const tester =
      await site.show(`<label><input type=checkbox style="position:absolute;opacity:0;width:0;height:0">Agree</label>
      <label><input type=checkbox onclick="return false">Stuck</label><select aria-label=Size><option>S<option>M</select>
      <div role=combobox aria-label=Colour id=c onclick="l.hidden=false">Pick</div><p>Red</p>
      <ul role=listbox id=l hidden><li role=option onclick="c.innerText='Red';l.hidden=true">Red</ul>
      <label>Receipt<input type=file hidden id=f onchange="did(files[0].name + files[0].type)"></label><button onclick="f.click()">Browse</button>`);
    await tester.act({ kind: 'setChecked', target: the('Agree'), checked: true });
    expect(await tester.status({ kind: 'checked', target: the('Agree') })).toBe('held');
    expect((await tester.attempt({ kind: 'setChecked', target: the('Stuck'), checked: true })).problem?.cause).toBe(
      'application',
    );
    expect((await tester.attempt({ kind: 'select', target: the('Size'), option: 'XL' })).problem?.message).toContain(
      'offers "S", "M"',
    );
    await tester.act({ kind: 'select', option: 'M' });
    await tester.act({ kind: 'select', target: the('Colour'), option: 'red' });
    expect([await tester.valueOf('Size'), await tester.valueOf('Colour')]).toEqual(['M', 'Red']);
    for (const name of ['Receipt', 'Browse']) {
      await tester.act({ kind: 'upload', target: the(name), file: `files/${name}.pdf` }, { file: new Uint8Array(3) });
      expect(await tester.title()).toBe(`did ${name}.pdfapplication/pdf`);
    }
  });

  it.each([
    ['HTML5', '<p draggable=true>Card</p><p ondragover="return false" ondrop="did(\'drop\')">Done</p>'],
    ['pointer', '<p onpointerdown="held=1;return false">Card</p><p onpointerup="held && did(\'drop\')">Done</p>'],
  ])('drags with %s events', async (_, html) => {
    const tester = await site.show(html);
    await tester.act({ kind: 'drag', target: the('Card'), to: { target: the('Done') } });
    expect(await tester.title()).toBe('did drop');
  });

  it("carries out a model's point-only actions", async () => {
    const tester = await site.show(`<body style="margin:0;height:3000px" onscroll="did(scrollY)"><input aria-label=A>`);
    await tester.act({ ...CLICK, point: { x: 10, y: 10 } });
    await tester.act({ kind: 'type', text: 'old' });
    await tester.press('Control', 'a');
    await tester.act({ kind: 'type', text: 'new' });
    expect(await tester.valueOf('A')).toBe('new');
    expect((await tester.act({ kind: 'cursorPosition' })).value).toBe('10,10');
    await tester.act({ kind: 'scroll', dx: 0, dy: 300 });
    expect(await tester.title()).toBe('did 300');
    await tester.act({ kind: 'scrollTo', edge: 'bottom' });
    expect(await tester.title()).toBe('did 2300');
    const zoomed = await tester.order({ kind: 'zoom', from: { x: 0, y: 0 }, to: { x: 100, y: 50 } });
    // The record keeps the whole screen, and the model's engine cuts the region out of it.
    expect(zoomed.screenshot).toMatchObject({ width: 1000, height: 700 });
    expect((await tester.attempt({ kind: 'press', keys: ['Nonsense'] })).problem?.cause).toBe('unsupported');
  });
});

it('hovers over nothing until an action moves the pointer', async () => {
  const tester = await site.showAlone(`<title>Untouched</title><script>onmouseover = () => did('hover')</script>`);
  await tester.act({ kind: 'wait', ms: 300 });
  expect(await tester.title()).toBe('Untouched');
  await tester.act({ kind: 'hover', point: { x: 5, y: 5 } });
  expect(await tester.title()).toBe('did hover');
});
