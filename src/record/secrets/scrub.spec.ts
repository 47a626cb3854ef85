import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { scrubWith, scrubWording } from './scrub.js';
import { SecretFinder } from './secret-finder.js';
import { secretInFile } from './secret-in-file.js';

const finderOf = (value, vigilance = undefined) => new SecretFinder([{ name: 'pw', value }], vigilance);
const scrub = (value, text, vigilance = undefined) => scrubWith(finderOf(value, vigilance))(text);
const base64 = (text, form = 'base64') => Buffer.from(text).toString(form);
const json = (text) => JSON.stringify(text).slice(1, -1);

const SPELLINGS = [
  (text) => text,
  encodeURIComponent,
  encodeURI,
  (text) => encodeURIComponent(encodeURIComponent(text)),
  (text) => new URLSearchParams({ '': text }).toString().slice(1),
  json,
  (text) => encodeURIComponent(json(text)),
  (text) => text.replace(/[^a-z]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  (text) => text.replace(/[^a-z]/gu, (character) => `&#${character.codePointAt(0)};`),
  (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;'),
  (text) => text.toUpperCase(),
  base64,
  (text) => base64(`u:${text}`),
  (text) => base64(`user${text}!`, 'base64url'),
  (text) => encodeURIComponent(base64(`ab${text}`)),
];

describe('scrubbing', () => {
  it('leaves only the placeholder of any value in any spelling', () => {
    const unit = fc.constantFrom(...'abcXYZ0189 %&+/\\"<;#=éßЖ漢😀');
    const values = fc.string({ unit, minLength: 8 }).map((middle) => `K7${middle.replaceAll('  ', ' -')}q9z-4w`);
    fc.assert(
      fc.property(values, fc.constantFrom(...SPELLINGS), (value, spell) => {
        expect(scrub(value, `see (${spell(value)}) here`)).toMatch(/^see \((\{\{secret:pw\}\})+\) here$/);
      }),
      { numRuns: 1000 },
    );
  });

  it('leaves ids, hashes, enum values and longer words alone when a value is short or common', () => {
    const structure = {
      id: '0a1b2c3d-1234-4000-8000-0a1b2c3d4e5f',
      blob: `1234${'a'.repeat(60)}`,
      status: 'failed',
      text: 'Order 912345 unfailed',
      count: 1234,
    };
    for (const value of ['1234', 'failed']) expect(scrub(value, structure)).toEqual(structure);
    expect(scrub('1234', { text: 'PIN 1234.' })).toEqual({ text: 'PIN {{secret:pw}}.' });
    expect(scrub(structure.id, structure).id).toBe('{{secret:pw}}');
  });

  it('leaves placeholders whole, and lets no value hide in one', () => {
    expect(scrub('secret', 'a secret {{secret:pw}} {{secret:other}}')).toBe(
      'a {{secret:pw}} {{secret:pw}} {{secret:other}}',
    );
    expect(scrub('hunter2!x', '{{secret:hunter2!x}}')).not.toContain('hunter');
  });

  it('leaves nothing of values that overlap', () => {
    const finder = new SecretFinder([
      { name: 'a', value: 'one-two-three' },
      { name: 'b', value: 'three-four-5' },
    ]);
    expect(scrubWith(finder)('one-two-three-four-5')).toBe('{{secret:a}}{{secret:b}}');
  });

  it('marks another spelling in wording, so that it is never typed as the value', () => {
    const wording = scrubWith(finderOf('p@ss word9'), scrubWording);
    expect(wording(['p@ss word9', 'p%40ss%20word9'])).toEqual(['{{secret:pw}}', '{{secret:pw|respelled}}']);
  });

  it('takes parts of a value out of output, but not a word that it shares with the page', () => {
    const value = 'manager-password-of-the-year';
    const texts = ['"manager-pa…"', '"…the-year"', 'password-of-the-y', 'Manager', 'Password'];
    expect(scrub(value, texts, 'output')).toEqual([
      '"{{secret:pw}}…"',
      '"…{{secret:pw}}"',
      '{{secret:pw}}',
      'Manager',
      'Password',
    ]);
  });
});

describe('a file', () => {
  const value = 'Pässword-7731';
  const held = (bytes) => secretInFile(Buffer.from(bytes), [{ name: 'pw', value }], 10_000_000);

  it('is found to hold a value however it was saved', async () => {
    const files = [
      `${'x'.repeat(2 ** 20 - 5)}${value}`,
      encodeURIComponent(value),
      Buffer.from(`a,${value}`, 'latin1'),
      Buffer.from(`a,${value}`, 'utf16le'),
      Buffer.from(`a,${value}`, 'utf16le').swap16(),
      zipSync({ 'sheet.xml': Buffer.from(`<t>${value}</t>`.repeat(50)) }),
    ];
    expect(await Promise.all(files.map(held))).toEqual(files.map(() => 'pw'));
    expect(await Promise.all(['plain', 'PK but no archive'].map(held))).toEqual([null, null]);
  });

  it('is refused if it unpacks to too much to search', async () => {
    await expect(held(zipSync({ big: new Uint8Array(11_000_000) }))).rejects.toMatchObject({ code: 'TOO_LARGE' });
  });
});

it.each(['tmy', 'tmp', 'tmw'])('hides a credential that begins with %s, also where there is no secret', (prefix) => {
  const credential = `${prefix}_0b1f6c0e-5a53-4a0e-9d0c-3f1d2f6f7a10_${'aB-_9'.repeat(9).slice(2)}`;
  const given = JSON.parse(`{ "notes": ["Bearer ${credential}."], "__proto__": "${credential}" }`);
  for (const finder of [new SecretFinder([]), finderOf('hunter2')])
    expect(JSON.stringify(scrubWith(finder)(given))).toBe(
      '{"notes":["Bearer {{secret:testimony-credential}}."],"__proto__":"{{secret:testimony-credential}}"}',
    );
});
