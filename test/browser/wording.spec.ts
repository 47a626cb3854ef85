import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { compareAddress } from '../../src/devices/browser/addresses.js';
import { saysPhrase } from '../../src/devices/browser/in-page/mentions.js';
import { hasPhrase } from '../../src/devices/browser/in-page/phrases.js';
import { PAGE_SCRIPT } from '../../src/devices/browser/page-script.js';
import { pickerValue } from '../../src/devices/browser/picker-values.js';

it.each([
  ['1 item', '11 items', false],
  ['1 item', '1 items', false],
  ['5', '5.50', false],
  ['50', '5.50', false],
  ['5', '-5', false],
  ['$5', '−$5', false],
  ['5', '5\u202f000', false],
  ['Saved', 'Unsaved', false],
  ['compliant', 'non-compliant', false],
  ['a@b.com', 'a@b.com.au', false],
  ['Approved', 'Not approved', false],
  ['Paid', 'NOT YET PAID', false],
  ['Results', 'No results', false],
  ['Approved', 'No Approved', true],
  ['be empty', 'It must not be empty', true],
  ['Not approved', 'Not approved', true],
  ['5', 'It costs $5.', true],
  ['5 000', '5\u202f000', true],
  ["it's saved", 'It’s  SAVED!', true],
  ['保存', 'ファイルを保存しました', true],
])('finding %j in %j is %s', (phrase, text, found) => expect(hasPhrase(text, phrase)).toBe(found));

it.each([
  ['Exception', 'java.lang.NullPointerException', true],
  ['Exception', 'ILException', true],
  ['Fehler', 'Serverfehler', true],
  ['error', '3 errors, error_code, server-error', true],
  ['undefined', 'Helloundefinedundefined', true],
  ['NaN', 'NaNpx', true],
  ['SQL', 'SQLException', true],
  ['Bug', '2 bugs', true],
  ['500', 'HTTP500', true],
  ['42', 'ORD-42', true],
  ['$100', '$100.00', true],
  ['4111', '4111111111111111', true],
  ['오류', '서버오류', true],
  ['null', 'Usernull', true],
  ['Edit', 'QuickEdit', true],
  ['Fail', 'Failed', true],
  ['Edit', 'Credit card', false],
  ['View', 'OVERVIEW', false],
  ['NaN', 'Finance', false],
  ['Add', 'Address', false],
  ['OK', 'Book', false],
  ['Log in', 'Blog index', false],
  ['Plan A', 'Plan Administration', false],
  ['Claim 1', 'Claim 12', false],
  ['500', '1,500', false],
  ['5', '5.50', false],
  ['Saved', 'Unsaved', false],
  ['Valid', 'INVALID', false],
  ['compliant', 'non-compliant', false],
  ['Approved', 'Not approved', false],
])('for an absence, finding %j in %j is %s', (phrase, text, found) =>
  expect([saysPhrase(text, phrase, true), saysPhrase(text, phrase, false)]).toEqual([found, false]),
);

it.each([
  ['is', '/claims/12', true],
  ['is', '/claims', false],
  ['is', '/claims/12?tab=a', true],
  ['is', '/claims/12?tab=b', false],
  ['is', 'http://app.test/claims/12', false],
  ['contains', '/claims/1', false],
  ['startsWith', '/claims', true],
])('the address %s %s is %s', (match, text, holds) =>
  expect(compareAddress('http://app.test/claims/12?tab=a#top', { match, text })).toBe(holds),
);

it('reads dates and times as people write them, and never guesses the day', () => {
  for (const date of ['15/03/2027', '3/15/2027', 'Mar 15, 2027', '15.3.2027'])
    expect(pickerValue('date', date, 'en')).toBe('2027-03-15');
  expect(pickerValue('datetime-local', '15 March 2027 2:30 PM', 'en')).toBe('2027-03-15T14:30');
  expect(() => pickerValue('date', '03/04/2027', 'en')).toThrow('two different days');
});

it('sends the page all of the in-page code', () => {
  const folder = 'src/devices/browser/in-page';
  const source = readdirSync(folder)
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8'))
    .join('');
  expect(source.match(/^(export )?(const|let|class) .*|^(async )?function .*/gm)).toBeNull();
  const names = (code) =>
    [...code.matchAll(/^(?:export )?(?:async )?function (\w+)/gm)].map((found) => found[1]).sort();
  expect(names(PAGE_SCRIPT)).toEqual(names(source));
});
