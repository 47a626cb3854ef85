import { DomUtils, parseDocument } from 'htmlparser2';
import type { Emit } from '../cases/block.js';
import { plainTextOf } from './rich-text.js';

export const holdsAzureSteps = (cell: string): boolean => /^(?:<\?xml[^>]*>\s*)?<steps[\s>/]/.test(cell);

/** Azure DevOps keeps all of a case's steps as XML in one field. Each has two strings of HTML: its action and result. */
export function azureSteps(cell: string, place: string, emit: Emit): { action: string; expected: string }[] {
  if (!/(?:<\/steps>|^<steps[^<>]*\/>)\s*$/.test(cell))
    throw new Error(`${place}: its steps are cut short, as Excel cuts a cell of over 32,767 characters.`);
  const document = parseDocument(cell, { xmlMode: true });
  for (const { attribs } of DomUtils.getElementsByTagName('compref', document)) {
    const message = `The shared steps of work item ${Number(attribs.ref)} are only named here, and were not read. Copy them in.`;
    emit({ kind: 'warning', place, message });
  }
  return DomUtils.getElementsByTagName('step', document).map((step) => {
    const [action = '', expected = ''] = DomUtils.getElementsByTagName('parameterizedString', step).map((part) => {
      const text = DomUtils.textContent(part);
      return (part.attribs.isformatted === 'true' ? plainTextOf(text) : text).trim();
    });
    return { action, expected };
  });
}
