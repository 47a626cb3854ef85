import type { Slot } from '../cases/block.js';
import { type Field, isList, namesExpectation, squash } from '../cases/names.js';
import { namesCheck, namesFiling } from './column-names.js';

const OF_A_RUN =
  /^(?:actual|observed|tatsa|istergebnis|rzeczywist|фактическ|实际|执行结果|実施結果|実際|실제)|(?:obten(?:u|ido)|obtido|real|ac?tual)s?$/;
const REMARK = /not[ae]|comment|remar[kq]|observa[cç]|bemerk|коммент|备注|備考/;

function roleOf(name: string, field: Field | undefined): Slot['role'] {
  const key = squash(name.slice(0, 80));
  if (isList(field) || /^(?:cleanup|teardown)/.test(key) || (!field && namesExpectation(name))) return 'part';
  if (field === 'data') return 'input';
  if (OF_A_RUN.test(key)) return 'record';
  if (REMARK.test(key) && (field ?? 'aside') === 'aside') return 'remark';
  if (field || namesFiling(name) || /^step(?:name|title)$/.test(key)) return 'summary';
  return namesCheck(name) ? 'check' : 'unknown';
}

/** What a column, a label or a key may be expected to hold, going by its name and the field that it was taken for. */
export function slotOf(kind: Slot['kind'], name: string, field: Field | undefined): Slot {
  return { kind, name, role: roleOf(name, field) };
}
