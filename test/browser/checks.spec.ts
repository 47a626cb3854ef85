import { describe, expect, it } from '@jest/globals';
import { WebSocketServer } from 'ws';
import { inRow, the, useBrowser } from './harness.js';

const site = useBrowser();
const PATIENT = 5000;

describe('text checks', () => {
  it('count nothing that a person cannot see', async () => {
    const hidden = [
      '<p hidden>@</p>',
      '<p style="visibility:hidden">@</p>',
      '<div style="opacity:0"><p>@</p></div>',
      '<p style="font-size:0">@</p>',
      '<p style="height:0;overflow:hidden">@</p>',
      '<p style="transform:scale(0)">@</p>',
      '<p style="position:absolute;width:1px;height:1px;overflow:hidden">@</p>',
      '<p style="position:absolute;clip:rect(0,0,0,0)">@</p>',
      '<p style="clip-path:inset(50%)">@</p>',
      '<p style="position:absolute;left:-9999px">@</p>',
      '<p style="position:fixed;top:0;left:100%">@</p>',
      '<p style="text-indent:-9999px">@</p>',
      '<p style="height:18px;line-height:18px;overflow:hidden;white-space:pre">seen\n\n@</p>',
      '<details><summary>More</summary>@</details>',
      '<details><summary>More</summary><p>@</p></details>',
      '<select><option>One<option>@</select>',
      '<script>"@"</script><template>@</template><noscript>@</noscript>',
      '<p style="color:transparent">@</p>',
      '<p style="color:#fff">@</p>',
      '<div style="background:oklch(50% 0.1 200)"><p style="color:oklch(50% 0.1 200)">@</p></div>',
      '<input type=password readonly value="@"><input type=hidden value="@"><input value="@"><textarea>@</textarea>',
      '<button aria-label="@" title="@">x</button>',
      '<iframe style="visibility:hidden;position:absolute" srcdoc="@"></iframe>',
    ];
    const covered =
      '<div style="position:relative"><p>covered</p><div style="position:absolute;inset:0;background:red"></div></div>';
    const tester = await site.show(covered + hidden.map((html, at) => html.replaceAll('@', `ghost${at}`)).join(''), 0);
    for (const [at, html] of hidden.entries())
      expect([html, await tester.shows(`ghost${at}`)]).toEqual([html, 'failed']);
    expect(await tester.shows('covered')).toBe('failed');
  });

  it('count all that a person can see, scrolling allowed', async () => {
    const tester = await site.show(`<style>i::after{content:"drawn"}</style>
      <p><b>2</b> <span>it<u>ems</u></span>\n left</p><p>First</p><p>Second</p><i></i>
      <table><tr><td>Total<td>12.50</table><p>Un<b>saved</b></p><input placeholder="Your name">
      <div style="position:relative;color:#fff"><div style="position:absolute;inset:0;background:#000;z-index:-1"></div>On black</div>
      <div style="height:30px;overflow:auto"><p style="margin-top:300px">Scrolled</p></div>
      <div id=host></div><script>host.attachShadow({mode:'open'}).innerHTML='<p>In shadow</p>'</script>
      <iframe src="${site.otherOrigin}${site.serve('In a frame')}"></iframe><p style="margin-top:2000px">Far down</p>`);
    const seen = [
      '2 items left',
      'drawn',
      'Total 12.50',
      'Your name',
      'On black',
      'Scrolled',
      'In shadow',
      'in a FRAME',
      'Far down',
    ];
    for (const text of seen) expect([text, await tester.shows(text)]).toEqual([text, 'held']);
    expect(await tester.shows('First Second')).toBe('failed');
    expect(await tester.check({ kind: 'text', text: 'Saved', within: null })).toEqual({
      status: 'failed',
      actual: 'The page does not show "Saved"; the nearest text is "Unsaved".',
    });
  });

  it('do not let what the tester entered pass a broken Add', async () => {
    const tester = await site.show(`<input aria-label=Item><div contenteditable aria-label=Notes></div>
      <select aria-label=Kind><option>None<option>Travel</select><button>Add</button>`);
    await tester.type('Item', 'Milk');
    await tester.type('Notes', 'Urgent');
    await tester.act({ kind: 'select', target: the('Kind'), option: 'Travel' });
    await tester.click('Add');
    for (const text of ['Milk', 'Urgent', 'Travel']) expect(await tester.shows(text)).toBe('failed');
  });

  it('keep to a row or a section', async () => {
    const tester = await site.show(
      `<h2>Open</h2><table><tr><td>Taxi<td>Paid<tr><td>Hotel<td>Due</table><h2>Old</h2><p>Train</p>`,
    );
    expect(await tester.shows('Paid', inRow('Taxi'))).toBe('held');
    expect(await tester.shows('Paid', inRow('Hotel'))).toBe('failed');
    expect(await tester.lacks('Paid', inRow('Boat'))).toBe('targetAbsent');
    expect(await tester.shows('Train', { within: { kind: 'section', text: 'Open' } })).toBe('failed');
    expect(await tester.shows('Train', { within: { kind: 'section', text: 'Old' } })).toBe('held');
  });
});

describe('waiting', () => {
  it.each([
    ['a slow request', () => `fetch('${site.slow(1400)}').then(swap)`],
    ['a debounce', () => 'setTimeout(swap, 500)'],
    ['a delayed redirect', () => `setTimeout(() => location = '${site.slow(300, 'Error')}', 300)`],
  ])('neither holds on the old text nor misses the new behind %s', async (_, script) => {
    for (const check of [{ text: 'Fine' }, { text: 'Error', negated: true }]) {
      const tester = await site.show(
        `<p id=p>Fine</p><button onclick="swap = () => p.innerText = 'Error'; ${script()}">Go</button>`,
        1000,
      );
      await tester.click('Go');
      expect(['failed', 'undecided']).toContain(await tester.status({ kind: 'text', within: null, ...check }));
    }
  });

  it('catches a message that shows only briefly', async () => {
    const tester = await site.show(
      `<p id=p></p><button onclick="p.innerText='Saved'; setTimeout(() => p.remove(), 990)">Go</button>`,
      PATIENT,
    );
    await tester.click('Go');
    expect(await tester.shows('Saved')).toBe('held');
  });

  it('decides an absence beside a clock and a long poll', async () => {
    const tester = await site.show(
      `<p id=p></p><script>setInterval(() => p.innerText = new Date().toISOString().slice(11), 30);
      fetch('${site.serve(() => {}, '/poll')}')</script>`,
      PATIENT,
    );
    expect(await tester.lacks('Error')).toBe('held');
  });

  it.each([
    ['an unanswered request', () => `Claims<script>fetch('${site.serve(() => {})}')</script>`],
    ['a page that says it is loading', () => '<p>Loading…</p>'],
    ['a blank page', () => '<div></div>'],
    ['a server error', () => (_, response) => response.writeHead(500).end('Oops')],
  ])('leaves an absence undecided on %s', async (_, page) => {
    expect(await (await site.show(page())).lacks('Error')).toBe('undecided');
  });

  it('decides nothing before a page is open', async () => {
    expect(await (await site.session()).lacks('Error')).toBe('undecided');
  });
});

describe('state checks', () => {
  it('read values and states, and tell absent from ambiguous', async () => {
    const tester = await site.show(`<title>Claims – 11</title><label>Name <input value=Ann autofocus></label>
      <label>PIN <input type=password value=hunter2></label><label><input type=checkbox checked> Agree</label>
      <button disabled>Pay</button><button>Twin</button><button>Twin</button><dl><dt>Total<dd>5.50</dl><p>Number: C-7</p>`);
    const value = (name, text, match = 'is') => ({ kind: 'value', target: the(name), match, text });
    const cases = [
      [value('Name', 'Ann'), 'held'],
      [value('Name', 'ann'), 'failed'],
      [value('Total', '5.50'), 'held'],
      [value('Total', '5', 'contains'), 'failed'],
      [value('Number', 'C-7'), 'held'],
      [{ kind: 'title', match: 'endsWith', text: '1' }, 'failed'],
      [{ kind: 'checked', target: the('Agree') }, 'held'],
      [{ kind: 'focused', target: the('Name') }, 'held'],
      [{ kind: 'enabled', target: the('Pay'), negated: true }, 'held'],
      [{ kind: 'checked', target: the('Nothing'), negated: true }, 'targetAbsent'],
      [{ kind: 'enabled', target: the('Twin'), negated: true }, 'undecided'],
      [{ kind: 'visible', target: the('Twin', 'button'), negated: true }, 'failed'],
      [{ kind: 'visible', target: the('Nothing', 'button'), negated: true }, 'held'],
    ];
    for (const [check, status] of cases) expect([check, await tester.status(check)]).toEqual([check, status]);
    expect((await tester.check(value('PIN', 'x'))).actual).not.toContain('hunter2');
  });
});

describe('an answer that is pushed', () => {
  const LATE_MS = 700;
  const page = (channel, send) => `<p id="out">Draft</p><button onclick="${send}">Send</button>
    <script>channel = ${channel}; channel.onopen = () => did('open'); channel.onmessage = () => (out.textContent = 'Error')</script>`;

  async function expectNoEarlyPass(html) {
    for (const check of [(tester) => tester.lacks('Error'), (tester) => tester.shows('Draft')]) {
      const tester = await site.show(html, 1500);
      await tester.check({ kind: 'title', match: 'contains', text: 'did open' });
      await tester.click('Send');
      expect(await check(tester)).toBe('failed');
    }
  }

  it('over a WebSocket is waited for', async () => {
    const sockets = new WebSocketServer({ server: site.server });
    sockets.on('connection', (socket) => socket.on('message', () => setTimeout(() => socket.send('no'), LATE_MS)));
    await expectNoEarlyPass(page('new WebSocket(`ws://${location.host}`)', "channel.send('go')"));
    sockets.close();
  });

  it('over an event stream is waited for, after a request that writes', async () => {
    let stream;
    const events = site.serve((_, response) =>
      (stream = response).setHeader('content-type', 'text/event-stream').write('\n'),
    );
    const send = site.serve((_, response) => (response.end(), setTimeout(() => stream.write('data: no\n\n'), LATE_MS)));
    await expectNoEarlyPass(page(`new EventSource('${events}')`, `fetch('${send}', { method: 'POST' })`));
  });
});

describe('a check is not satisfied by', () => {
  const gone = (name, role) => ({ kind: 'visible', negated: true, target: { ...the(name), role } });
  const closed = { kind: 'dialog', negated: true, text: null };

  it.each([
    '<div style="position:fixed;inset:0;background:#0008"><div style="background:#fff"><h2>Settings</h2></div></div>',
    '<div class="popup" style="position:absolute;inset:30%"><h2>Settings</h2></div>',
  ])('a dialog that is not marked as one: %s', async (dialog) => {
    const tester = await site.show(`<p>Claims</p>${dialog}`);
    expect(await tester.status(closed)).toBe('undecided');
    expect(await tester.status(gone('Settings', 'dialog'))).toBe('undecided');
    expect(await tester.status(gone('Claims', 'dialog'))).toBe('held');
  });

  it('a row that is not marked as one, or a password in plain sight', async () => {
    const tester =
      await site.show(`<div style="position:fixed;inset:0;background:#fff"><div><div>Taxi</div><div>12.50</div></div>
      <p><b>Lunch</b> was deleted</p><label>Password <input value="tulip"></label><label>Search <input value="rose"></label>
      <div class="popup" style="position:fixed;bottom:0">Saved</div></div>`);
    expect(await tester.status(gone('Taxi', 'row'))).toBe('undecided');
    expect(await tester.lacks('tulip')).toBe('failed');
    const absent = [await tester.status(gone('Lunch', 'row')), await tester.lacks('rose'), await tester.status(closed)];
    expect(absent).toEqual(['held', 'held', 'held']);
  });

  it('a text that stands inside a longer word or name', async () => {
    const tester = await site.show(
      `<table><tr><td>NullPointerException<td>Open</table><p>Cause: IOException</p>
      <button>Delete claim</button><dialog open>TypeError</dialog>`,
      0,
    );
    const within = await site.show(`<p>java.lang.NullPointerException at 3</p>`);
    expect(await within.check({ kind: 'text', negated: true, text: 'Exception', within: null })).toEqual({
      status: 'failed',
      actual: 'The page shows "Exception", in "java.lang.NullPointerException".',
    });
    for (const [check, status] of [
      [{ kind: 'text', text: 'Exception', within: null }, 'failed'],
      [gone('Exception', null), 'failed'],
      [gone('Exception', 'row'), 'failed'],
      [gone('Error', 'dialog'), 'failed'],
      [{ ...closed, text: 'Error' }, 'failed'],
      [{ kind: 'value', negated: true, target: the('Cause'), match: 'contains', text: 'Exception' }, 'failed'],
      [gone('Delete', 'button'), 'undecided'],
    ])
      expect([check, await tester.status(check)]).toEqual([check, status]);
    const other = await site.show('<button>Approved</button><button onclick="alert(`TypeError`)">Go</button>');
    expect(await other.status(gone('Approve', 'button'))).toBe('held');
    await other.click('Go');
    expect(await other.lacks('Error')).toBe('failed');
    await other.act({ kind: 'dialog', accept: true });
  });

  it('a document with no element', async () => {
    const tester = await site.show('<button onclick="document.documentElement.remove()">Empty</button>');
    await tester.click('Empty');
    expect(await tester.lacks('Error')).toBe('undecided');
  });

  it('the download of an earlier step', async () => {
    const tester = await site.showAlone('<a download="a.csv" href="data:,a">Export</a><button>Broken</button>', {
      waitMs: 1000,
    });
    const downloaded = (name, anew) => tester.status({ kind: 'downloaded', name, anew });
    await tester.click('Export');
    expect(await downloaded(null, true)).toBe('held');
    await tester.click('Broken');
    expect([await downloaded(null, true), await downloaded(null), await downloaded('a.csv', true)]).toEqual([
      'failed',
      'held',
      'held',
    ]);
    await tester.click('Export');
    expect(await downloaded(null, true)).toBe('held');
  });
});

describe('a denied comparison', () => {
  it('counts part of a word', async () => {
    site.serve(
      '<title>TypeError</title><label>Phone <input value="012abc"></label><p>Status: Inactive</p>',
      '/loginError/12',
    );
    const tester = await site.show('', 0);
    await tester.act({ kind: 'open', url: `${site.origin}/loginError/12` });
    const value = (name) => ({ kind: 'value', target: the(name) });
    for (const [subject, match, text, fails] of [
      [value('Phone'), 'contains', 'abc', true],
      [value('Phone'), 'startsWith', '0', true],
      [value('Phone'), 'endsWith', '0', false],
      [value('Status'), 'contains', 'Active', false],
      [{ kind: 'title' }, 'contains', 'Error', true],
      [{ kind: 'url' }, 'contains', 'error', true],
      [{ kind: 'url' }, 'contains', '/loginError/1', false],
    ]) {
      const status = await tester.status({ ...subject, match, text, negated: true });
      expect([text, status === 'failed']).toEqual([text, fails]);
    }
  });
});
