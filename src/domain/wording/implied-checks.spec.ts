import { expect, it } from '@jest/globals';
import { impliesCheck } from './implied-checks.js';

it.each([
  'Store it and verify the total',
  'Entry form appears',
  'Save it. A receipt arrives by mail',
  'Pay the bill, so that its row turns green',
  'Totals are listed by month',
  'Send the claim => done',
  'You see the receipt',
  'We get a receipt',
  'Submit the form. Login successful',
  'Send it → success toast',
  'Star it. Favorite removed',
  'Add both, total equals 50',
  'Download it and compare to the original',
  'Pay and wait for the receipt',
  'Prüfe die Summe',
  'Der Beleg wird angezeigt',
  "Enregistrer, le reçu s'affiche",
  'Comprobar el total',
  'Сумма равна пяти',
])('finds what may be a check in %j', (instruction) => expect(impliesCheck(instruction)).toBe(true));

it.each([
  'Pay the oldest bill. Then sign out',
  'The user adds a receipt to this claim',
  'Write "It is done. The end" as the note',
  'Search for "東京"',
  'Go to File -> Save as',
  'Mark the claim as approved',
  'Raise the speed',
  'Open the developer tools',
  'Get in somehow',
  'Klicke auf Weiter',
])('finds none in %j', (instruction) => expect(impliesCheck(instruction)).toBe(false));
