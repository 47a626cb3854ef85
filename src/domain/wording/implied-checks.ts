const anyOf = (words: string, end = ''): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${words.trim().split(/\s+/).join('|')})${end}`, 'iu');

/** How words for checking begin, in English and the commonest other languages in Latin letters. */
const CHECKING = anyOf(`
  v[eé]rif check ensur confirm assert expect validat observ should must make.sure notice note.that
  (?:über)?prüf sicherstell kontroll controle[erz] contrôl s.assur assur compr[ou]e?[bv] asegur certifi(?:que|car) confer[ei]r?\\b
  sprawd[zź] upewni`);

/** Verbs that say how things are, and not what to do. */
const STATING = anyOf(
  `is are was were isn.t aren.t will won.t can cannot does doesn.t gets? sees? (?:dis|re)?appears? shows shown displays displayed
  visible opens closes loads becomes changes turns contains includes remains stays reads says updates works succeeds fails
  ist sind wird werden erscheint soll\\p{L}* muss est sont doit doivent appara[iî]\\p{L}+ s.affich\\p{L}+
  está\\p{L}? debe\\p{L}* deve\\p{L}* aparece\\p{L}? muestra é è wordt moet jest powin\\p{L}+`,
  '(?!\\p{L})',
);

/** A sentence that begins with a subject other than the tester, and whatever follows an arrow. */
const STATEMENT = /(?:^|[.;!\n] *)(?:the (?!user|tester)|(?:an?|it|there|no|all|this|nothing) )|=>|-->/i;
const OTHER_SCRIPT = /(?!\p{Script=Latin})\p{L}/u;
const QUOTED = /["“„«][^"“„«”»\n]*["”“»]/g;

/**
 * Whether an instruction that the direct engine cannot read may also say what must hold, as in "Save it. A receipt
 * arrives". A needless yes costs a call to the judge, and a wrong no could pass a test falsely.
 */
export function impliesCheck(instruction: string): boolean {
  const bare = instruction.replace(QUOTED, '""');
  return CHECKING.test(instruction) || [STATING, STATEMENT, OTHER_SCRIPT].some((sign) => sign.test(bare));
}
