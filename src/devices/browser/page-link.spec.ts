import { EventEmitter } from 'node:events';
import { expect, it } from '@jest/globals';
import { PageChanged } from './obstacles.js';
import { PageLink } from './page-link.js';

it.each([
  'Cannot find default execution context',
  'Execution context was destroyed.',
  'Inspected target navigated or closed',
])('takes "%s" from the browser for a new document', async (words) => {
  const send = () => Promise.reject(new Error(`Protocol error (Runtime.evaluate): ${words}`));
  const tabs = Object.assign(new EventEmitter(), { dialogs: [], tabOf: () => ({ cdp: { send } }) });
  await expect(new PageLink(tabs, { waitMs: 0 }, null).ask({}, 'documentTitle')).rejects.toBeInstanceOf(PageChanged);
});
