import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it } from '@jest/globals';
import { BrowserDevice } from '../../src/devices/browser/browser-device.js';
import { findBrowser } from '../../src/devices/browser/find-browser.js';
import { DeviceLost } from '../../src/domain/devices/device.js';
import { CLICK, drive, listen, SCREEN, stop, the, useBrowser } from './harness.js';

// Other files use the headless shell, where there is one.
const site = useBrowser({ executable: findBrowser() });
const folder = mkdtempSync(join(tmpdir(), 'testimony-browser-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe('a session', () => {
  it('leaves each dialog for a dialog action', async () => {
    const tester = await site.showAlone(`<button onclick="confirm('Sure?') && did(prompt('Name'))">Go</button>
      <script>onbeforeunload = (event) => event.preventDefault()</script>`);
    expect((await tester.click('Go')).note).toContain('Sure?');
    expect(await tester.status({ kind: 'dialog', text: 'Sure' })).toBe('held');
    expect((await tester.locate(the('Go'))).status).toBe('undecided');
    await tester.act({ kind: 'dialog', accept: true });
    await tester.act({ kind: 'dialog', accept: true, text: 'Ann' });
    expect(await tester.title()).toBe('did Ann');
    expect((await tester.act({ kind: 'open', url: site.origin + site.serve('Next') })).note).toContain('leave');
    await tester.act({ kind: 'dialog', accept: true });
    expect(await tester.shows('Next')).toBe('held');
    expect((await tester.attempt({ kind: 'dialog', accept: true })).problem?.cause).toBe('application');
  });

  it('follows a new tab and comes back, notices downloads, and moves through history', async () => {
    const file = site.serve((_, response) =>
      response.setHeader('content-disposition', 'attachment; filename=a.csv').end('1'),
    );
    const popup = site.serve('<button onclick="window.close()">Close</button>');
    const tester = await site.showAlone(
      `<button onclick="window.open('${popup}')">Help</button><a href="${file}">Export</a>
      <a href="${site.serve('Second')}">Next</a>`,
      { waitMs: 5000 },
    );
    await tester.click('Help');
    await tester.click('Close');
    await tester.click('Export');
    expect(await tester.status({ kind: 'downloaded', name: 'a.csv' })).toBe('held');
    await tester.click('Next');
    for (const [kind, text] of [
      ['back', 'Export'],
      ['forward', 'Second'],
      ['reload', 'Second'],
    ]) {
      await tester.act({ kind });
      expect(await tester.shows(text)).toBe('held');
    }
  });

  it('keeps to http and https, and says plainly when nothing answers', async () => {
    const local = `file://${join(folder, 'note.txt')}`;
    writeFileSync(join(folder, 'note.txt'), 'private');
    const closed = createServer();
    const dead = `http://127.0.0.1:${await listen(closed)}`;
    stop(closed);
    const tester = await site.showAlone(`<a href="${local}">File</a><a href="${dead}">Dead</a>`);
    expect((await tester.attempt({ kind: 'open', url: local })).problem?.cause).toBe('unsupported');
    expect((await tester.attempt({ ...CLICK, target: the('File') })).problem?.cause).toBe('unsupported');
    const refused = { cause: 'unreachable', message: expect.stringContaining('the connection was refused') };
    expect((await tester.attempt({ ...CLICK, target: the('Dead') })).problem).toEqual(refused);
    expect((await tester.attempt({ kind: 'open', url: dead })).problem).toEqual(refused);
    expect(await tester.lacks('Error')).toBe('undecided');
    const redirect = site.serve((_, response) => response.writeHead(302, { location: local }).end());
    expect((await tester.attempt({ kind: 'open', url: site.origin + redirect })).problem?.message).toContain(
      'not http',
    );
  });

  it('shares nothing with another, and refuses a repeated id or an older epoch', async () => {
    const page = '<script>did(localStorage.seen); localStorage.seen = 1</script>';
    // The third is given a context that was opened while the second was in use.
    await site.showAlone(page);
    await site.showAlone(page);
    const tester = await site.showAlone(page);
    expect(await tester.title()).toBe('did undefined');
    const problem = async (order) => (await tester.order({ kind: 'screenshot' }, order)).outcome.problem;
    expect(await problem({ epoch: 2, id: 'x' })).toBeNull();
    expect(await problem({ epoch: 2, id: 'x' })).not.toBeNull();
    expect(await problem({ epoch: 1, id: 'y' })).not.toBeNull();
  });

  it('answers although the page hangs, or the run is stopped', async () => {
    const tester = await site.showAlone('<button onclick="for (;;);">Hang</button>');
    const stopped = await tester.order({ kind: 'wait', ms: 600_000 }, {}, AbortSignal.timeout(20));
    expect(stopped.outcome.problem?.cause).toBe('unsupported');
    expect((await tester.attempt({ ...CLICK, target: the('Hang') })).problem?.message).toBe(
      'The page is not responding.',
    );
  });
});

describe('the browser', () => {
  async function using(options, use) {
    const device = new BrowserDevice(options);
    try {
      await use(drive(await device.open(SCREEN)), device);
    } finally {
      await device.close();
    }
  }

  it('verifies against a private authority', async () => {
    const openssl = (name, ...more) =>
      execFileSync(
        'openssl',
        [
          'req',
          '-x509',
          '-newkey',
          'ec',
          '-pkeyopt',
          'ec_paramgen_curve:P-256',
          '-nodes',
          '-days',
          '2',
          '-subj',
          `/CN=${name}`,
          '-keyout',
          `${name}.key`,
          '-out',
          `${name}.pem`,
          ...more,
        ],
        { cwd: folder, stdio: 'pipe' },
      );
    const leaf = ['-addext', 'subjectAltName=IP:127.0.0.1', '-addext', 'basicConstraints=CA:FALSE'];
    openssl('ca');
    openssl('good', ...leaf, '-CA', 'ca.pem', '-CAkey', 'ca.key');
    openssl('stranger', ...leaf);
    const read = (name) => readFileSync(join(folder, name));
    const servers = ['good', 'stranger'].map((name) =>
      createTlsServer({ key: read(`${name}.key`), cert: read(`${name}.pem`) }, (_, response) => response.end('Secure')),
    );
    const [good, stranger] = await Promise.all(servers.map(listen));
    const problem = async (tester, host) =>
      (await tester.attempt({ kind: 'open', url: `https://${host}/` })).problem?.message;
    await using({ caFile: join(folder, 'ca.pem') }, async (tester) => {
      expect(await problem(tester, `127.0.0.1:${good}`)).toBeUndefined();
      expect(await problem(tester, `localhost:${good}`)).toContain('for another host');
      expect(await problem(tester, `127.0.0.1:${stranger}`)).toContain('not trusted');
      expect(await problem(await site.session(), `127.0.0.1:${good}`)).toContain('not trusted');
    }).finally(() => servers.forEach(stop));
  });

  it('goes through a proxy that wants a password, except where told not to', async () => {
    const proxy = createServer((request, response) => {
      const known = request.headers['proxy-authorization'] === `Basic ${btoa('ann:p@ss')}`;
      response.writeHead(known ? 200 : 407, { 'proxy-authenticate': 'Basic realm="x"' }).end('Proxied');
    });
    const address = `http://ann:p%40ss@127.0.0.1:${await listen(proxy)}`;
    try {
      for (const [proxyBypass, text] of [
        [undefined, 'Proxied'],
        ['127.0.0.1', 'Direct'],
      ]) {
        await using({ proxy: address, proxyBypass }, async (tester) => {
          await tester.act({ kind: 'open', url: site.origin + site.serve('Direct') });
          expect(await tester.shows(text)).toBe('held');
        });
      }
    } finally {
      stop(proxy);
    }
  });

  function killable() {
    const executable = join(folder, 'browser.sh');
    writeFileSync(executable, `#!/bin/sh\necho $$ > "${folder}/pid"\nexec "${findBrowser()}" "$@"\n`, { mode: 0o755 });
    return { executable, kill: () => process.kill(-Number(readFileSync(join(folder, 'pid'), 'utf8')), 'SIGKILL') };
  }

  it('gives a session though it is killed while that opens, and the next one works', async () => {
    const { executable, kill } = killable();
    await using({ executable }, async (_, device) => {
      for (const ms of [10, 25, 45, 70]) {
        // The sizes take turns, so that no spare is at hand.
        const opening = device.open({ ...SCREEN, width: 700 });
        await sleep(ms);
        kill();
        await (await opening).close();
        await sleep(100);
        expect(await (await device.open(SCREEN)).glance()).toMatchObject({ width: SCREEN.width });
      }
    });
  });

  it('is lost when killed, and starts again for the next session', async () => {
    const { executable, kill } = killable();
    await using({ executable }, async (tester, device) => {
      kill();
      await expect(tester.order({ kind: 'open', url: site.origin })).rejects.toThrow(DeviceLost);
      await drive(await device.open(SCREEN)).act({ kind: 'open', url: site.origin + site.serve('Back') });
    });
  });

  it.each([{ executable: '/no/such/browser' }, { proxy: 'ftp://a:secret@b' }, { caFile: 'package.json' }])(
    'refuses the setting %j in one line',
    (options) => expect(new BrowserDevice(options).open(SCREEN)).rejects.toThrow(/^(?!.*secret).*TESTIMONY_.*$/),
  );
});
