import { expect, it } from '@jest/globals';
import { isPlainAction } from './plain-actions.js';

it.each([
  'The order goes through',
  'Order goes through',
  'Upload completes',
  'Upload of the receipt done',
  'Import Done',
  'Search box empty',
  'Three rows left',
  'Pay the bill and the receipt arrives',
  'Pay the bill, balance zero',
  'Pay the bill (balance zero)',
  'Click "Send": "Thank you"',
  'Click on Save brings the receipt',
  'Search for "taxi" finds one claim',
  'Sign in as admin lands on the dashboard',
  'Send the form without a warning',
  'Bestellung geht durch',
])('does not take %j for an order', (instruction) => expect(isPlainAction(instruction)).toBe(false));

it.each([
  'Pay the oldest bill. Then sign out',
  'The user adds a receipt to this claim',
  'Write "It is done. The end" as the note',
  'Sign in as the manager, open the claims and approve the first one',
  'Type {{secret:password}} into the second box and press Enter',
  'Go to https://example.com/claims?all=1',
  'When I click Save',
  'Put Product 3 in the basket',
  'Open the developer tools',
])('takes %j for one', (instruction) => expect(isPlainAction(instruction)).toBe(true));
