import type { Dialog } from 'playwright-core';
import type { Check } from '../../domain/devices/check.js';
import type { CheckOutcome } from '../../domain/devices/outcomes.js';
import { saysPhrase } from './in-page/mentions.js';
import { Blocked, sentence } from './obstacles.js';
import { observe } from './observing.js';
import type { PageLink } from './page-link.js';
import { missingPage, staleness, unrest, type Unrest } from './settling.js';
import { describeDialog } from './tabs.js';

/** While one of the browser's own dialogs is up, it is all that can be seen. */
function checkAgainstDialog(dialog: Dialog, check: Check): CheckOutcome | null {
  if (check.kind !== 'dialog' && check.kind !== 'text') return null;
  const says = check.text === null || saysPhrase(dialog.message(), check.text, check.negated);
  if (check.kind === 'text' && (!says || check.within?.kind === 'row' || check.within?.kind === 'section')) return null;
  return {
    status: says === check.negated ? 'failed' : 'held',
    actual: sentence(`the page shows ${describeDialog(dialog)}`),
  };
}

/** "Is empty" claims an absence as much as "does not show" does. */
function claimsAbsence(check: Check): boolean {
  return check.negated || (check.kind === 'value' && check.text.trim() === '');
}

function doubtsOf(link: PageLink, check: Check, fresh: boolean): Promise<Unrest | null> | Unrest {
  if (!claimsAbsence(check)) return staleness(link, fresh);
  const status = link.tabs.traffic.statuses.get(link.page) ?? 200;
  return status >= 500 ? { reason: `the page came with the HTTP status ${status}`, firm: true } : unrest(link);
}

/** Waits for a check to hold on a page that can be trusted. */
export async function decide(link: PageLink, check: Check): Promise<CheckOutcome> {
  let seenFalse = false;
  const look = async (last: boolean): Promise<CheckOutcome | null> => {
    link.assertRunning();
    const [dialog] = link.tabs.dialogs;
    const byDialog = dialog && checkAgainstDialog(dialog, check);
    if (byDialog) return byDialog;
    link.assertFree();
    if (link.tabs.navigating) return null;
    const missing = check.kind === 'downloaded' && !check.negated ? null : missingPage(link);
    if (missing) return { status: 'undecided', actual: missing };
    const first = await observe(link, check);
    let seen = first;
    if (first.finding === !check.negated) {
      const lookedAt = performance.now();
      const doubt = await doubtsOf(link, check, seenFalse || first.fresh === true);
      if (doubt && !last) return null;
      if (doubt?.firm) return { status: 'undecided', actual: `Nothing can be said while ${doubt.reason}.` };
      // The page may have come to rest only after that look.
      if (!first.fresh || link.tabs.traffic.endedAt > lookedAt - 50) seen = await observe(link, check);
      if (seen.finding === !check.negated)
        return link.tabs.navigating ? null : { status: 'held', actual: await seen.actual() };
    }
    seenFalse = true;
    if (!last) return null;
    return { status: typeof seen.finding === 'boolean' ? 'failed' : seen.finding, actual: await seen.actual() };
  };
  const orDialog = (last: boolean): Promise<CheckOutcome | null> =>
    look(last).catch((error: unknown) => {
      // The dialog that cut a look short may be what was being waited for.
      if (error instanceof Blocked && error.by === 'dialog') return look(last);
      throw error;
    });
  return (await link.poll(orDialog)) ?? { status: 'undecided', actual: 'The page was still loading.' };
}
